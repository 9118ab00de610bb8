// The half of CacheUpdater that writes.

#include "driver/replay/out_of_date.h"
#include "driver/results/cache_updater.h"
#include "driver/results/hot_sites.h"
#include "support/installation.h"
#include "support/json.h"

namespace ct {
namespace {

Confirmed confirmedBy(const Estimate &estimate, const std::string &cpu) {
  const auto [label, speedup, low, high] = figureOf("", estimate);
  return {speedup, low, high, cpu};
}

/// Of the parts that the recipe has.
std::vector<Figure> worthOfParts(const Recipe &recipe, const Verdict &verdict, bool isMerged) {
  std::vector<Figure> figures;
  for (const auto &[part, estimate] : verdict.worth)
    if ((isMerged && part == "merge") || uses(recipe, llvm::StringRef(part).split('=').first))
      figures.push_back(figureOf(part, estimate));
  return figures;
}

std::string winnerIdOf(const ProfiledProgram &program, const Candidate &winner) {
  std::string text = toJsonText(winner);
  for (const auto &[id, hot] : program.code.units.entries())
    text += program.unitOf(id).call.flagsDigest() + hot.profile.digest;
  return hashText(text);
}

CacheEdit &editOf(const Cache &cache, std::map<Path, CacheEdit> &edits) {
  return edits.try_emplace(cache.directory(), cache).first->second;
}

} // namespace

Figure figureOf(const std::string &label, const Estimate &estimate) {
  const auto rounded = [](double value) { return std::round(value * 1024) / 1024; };
  return {label, rounded(estimate.speedup), rounded(estimate.low), rounded(estimate.high)};
}

Tuning CacheUpdater::emptyTuningOf(HotUnitId hot) const {
  const Unit &unit = program.unitOf(hot);
  Tuning tuning{.source = cacheOf(hot).nameOf(unit.source),
                .variant = unit.call.variant(),
                .flags = unit.call.flagsDigest(),
                .compiler = compilerIdentity(),
                .essentialFlags = unit.call.essentialFlagsDigest()};
  for (const Path &file : program.parsedOf(hot).dependencies)
    if (file == unit.source || isWithin(file, cacheOf(hot).directory().parent_path()))
      tuning.dependencies[cacheOf(hot).nameOf(file)] =
          hashText(llvm::expectedToOptional(readFile(file)).value_or(""));
  return tuning;
}

std::optional<Tuning> CacheUpdater::tuningFor(HotUnitId hot, const Verdict &verdict,
                                              const HotSites &sites) const {
  const ConfirmedCandidate *origin = &*verdict.finalist;
  Tuning tuning = emptyTuningOf(hot);
  tuning.winner = winnerIdOf(program, origin->candidate);
  Recipe recipe = origin->candidate.recipes[hot];
  if (const MergeGroup *group = program.groupOf(hot); group && origin->candidate.merged) {
    tuning.merged = {program.imageOf(*group).record.output.filename(),
                     hashText(tuning.winner + numberOf(group->image)),
                     std::ssize(group->members),
                     recipe,
                     confirmedBy(origin->estimate, origin->cpu),
                     {sites[hot], worthOfParts(recipe, verdict, /*isMerged=*/true)}};
    // A member's own object is used only when the merging no longer applies.
    origin = verdict.fallback ? &*verdict.fallback : nullptr;
    recipe = origin ? origin->candidate.recipes[hot] : Recipe();
  } else if (recipe.empty()) {
    return std::nullopt;
  }
  tuning.bound = bindRecipe(program.code, hot, recipe, tuning.merged.has_value());
  if (!recipe.empty())
    tuning.explanation = {sites[hot], tuning.merged
                                          ? std::vector<Figure>()
                                          : worthOfParts(recipe, verdict, /*isMerged=*/false)};
  tuning.confirmed =
      confirmedBy(origin ? origin->estimate : Estimate{1, 1, 1}, verdict.finalist->cpu);
  return tuning;
}

/// A merging goes when a member's tuning does. It also goes for a new winner that leaves its
/// members alone, since that winner was measured without it. The other members keep what they had
/// by themselves.
llvm::Error CacheUpdater::dropMemberships(const Changes &changes, bool ofAllImages, Edits &edits,
                                          std::set<UnitId> &changed) const {
  std::set<std::string> links, images;
  for (const auto &[hot, tuning] : changes)
    if (const std::optional<Tuning> &own = units[hot].lookup.own;
        own && own->merged && isInForce(hot) &&
        (ofAllImages || !tuning || tuning->winner != own->winner))
      links.insert(own->merged->link);
  for (const Image &image : program.project.images)
    if (ofAllImages)
      images.insert(image.record.output.filename());
  if (links.empty() && images.empty())
    return llvm::Error::success();
  for (const auto &[index, unit] : program.project.units.entries()) {
    if (const std::optional<HotUnitId> hot = program.code.find(index);
        hot && changes.contains(*hot))
      continue;
    Lookup lookup = lookUp(unit.call, unit.source, unit.record.directory);
    std::optional<Tuning> &tuning = lookup.own;
    if (!tuning || !tuning->merged ||
        !(links.contains(tuning->merged->link) || images.contains(tuning->merged->image)))
      continue;
    tuning->merged.reset();
    CT_CHECK(editOf(*lookup.cache, edits)
                 .put(unit.source, tuning->variant,
                      tuning->bound.recipe.empty() ? std::nullopt : tuning));
    changed.insert(index);
  }
  return llvm::Error::success();
}

llvm::Error CacheUpdater::dropVanished(const Cache &cache, CacheEdit &edit) const {
  for (const std::string &name : cache.sourceList().changedTunedSources()) {
    const Path source = cache.pathOf(name);
    if (isFile(source) || std::ranges::contains(program.project.units, source, &Unit::source))
      continue;
    edit.list(source);
    CT_TRY(tunings, cache.tuningsLike(source));
    for (const Tuning &tuning : tunings)
      if (tuning.source == name && llvm::any_of(units, [&](const Inheritance &unit) {
            return unit.origin && unit.origin->winner == tuning.winner;
          }))
        CT_CHECK(edit.put(source, tuning.variant, std::nullopt));
  }
  return llvm::Error::success();
}

llvm::Expected<std::set<UnitId>>
CacheUpdater::commit(const Changes &changes, std::set<UnitId> rebuilt, bool isNewWinner) const {
  // Otherwise a unit that holds another's code has no tuning of its own yet, and still needs that.
  const bool isWhole = changes.size() == units.size();
  Edits edits;
  CT_CHECK(dropMemberships(changes, isNewWinner, edits, rebuilt));
  for (const auto &[index, unit] : program.project.units.entries())
    if (isWhole && unit.outcome == Outcome::Carried)
      rebuilt.insert(index);
  // Before as well as after: a kill must not leave objects that the build takes for current.
  CT_CHECK(markOutOfDate(program.project, rebuilt));
  for (const auto &[hot, tuning] : changes)
    CT_CHECK(editOf(cacheOf(hot), edits)
                 .put(program.unitOf(hot).source,
                      tuning ? tuning->variant : program.unitOf(hot).call.variant(), tuning));

  for (auto &[folder, edit] : edits) {
    if (isWhole) {
      CT_CHECK(dropVanished(Cache(folder), edit));
      for (const Unit &unit : program.project.units)
        edit.list(unit.source);
    }
    CT_CHECK(edit.commit());
  }
  CT_CHECK(markOutOfDate(program.project, rebuilt));
  CT_TRY(state, stateDirectory());
  markOtherBuildsOutOfDate(program.project, rebuilt, RecordStore(state));
  return rebuilt;
}

llvm::Expected<std::set<UnitId>> CacheUpdater::write(const Verdict &verdict, bool oldWinnerHarms,
                                                     const HotSites &sites) const {
  Changes changes;
  std::set<UnitId> rebuilt;
  for (const HotUnitId hot : units.ids()) {
    const bool wasTuned = tookTuning(program.unitOf(hot).outcome);
    const bool stays = !verdict.accepted && !oldWinnerHarms && isInForce(hot);
    if (!stays)
      changes[hot] = verdict.accepted ? tuningFor(hot, verdict, sites) : std::nullopt;
    if (stays ? !wasTuned : wasTuned || changes[hot])
      rebuilt.insert(program.code.units[hot].unit);
  }
  return commit(changes, std::move(rebuilt), verdict.accepted);
}

} // namespace ct
