// The half of CacheUpdater that writes.

#include "driver/replay/out_of_date.h"
#include "driver/results/cache_updater.h"
#include "driver/results/hot_sites.h"
#include "support/installation.h"

namespace ct {
namespace {

Confirmed confirmedBy(const Estimate &estimate, const std::string &cpu) {
  const auto [label, speedup, low, high] = figureOf("", estimate);
  return {speedup, low, high, cpu};
}

/// Of the parts that the recipe has.
std::vector<Figure> worthOf(const Recipe &recipe, const Verdict &verdict) {
  std::vector<Figure> figures;
  for (const auto &[part, estimate] : verdict.worth)
    if (part == "merge" || uses(recipe, llvm::StringRef(part).split('=').first))
      figures.push_back(figureOf(part, estimate));
  return figures;
}

CacheEdit &editOf(const Cache &cache, std::map<Path, CacheEdit> &edits) {
  return edits.try_emplace(cache.directory(), cache).first->second;
}

} // namespace

Figure figureOf(const std::string &label, const Estimate &estimate) {
  const auto rounded = [](double value) { return std::round(value * 1024) / 1024; };
  return {label, rounded(estimate.speedup), rounded(estimate.low), rounded(estimate.high)};
}

std::optional<Tuning> CacheUpdater::tuningFor(HotUnitId hot, const Verdict &verdict,
                                              const HotSites &sites) const {
  const Unit &unit = program.unitOf(hot);
  const ConfirmedCandidate *origin = &*verdict.finalist;
  Tuning tuning{.source = cacheOf(hot).nameOf(unit.source),
                .variant = unit.call.variant(),
                .flags = unit.call.flagsDigest(),
                .compiler = compilerIdentity()};
  for (const MergeGroup &group : program.groups)
    if (origin->candidate.merged && llvm::is_contained(group.members, hot))
      tuning.mergedInto.push_back(program.imageOf(group).record.output.filename());
  Recipe recipe = origin->candidate.recipes[hot];
  if (!tuning.mergedInto.empty()) {
    // A member's own object is used only when the merging no longer applies.
    origin = verdict.fallback ? &*verdict.fallback : nullptr;
    recipe = origin ? origin->candidate.recipes[hot] : Recipe();
  } else if (recipe.empty()) {
    return std::nullopt;
  }
  tuning.bound = bindRecipe(program.code.units[hot], recipe);
  if (!recipe.empty())
    tuning.explanation = {sites[hot], tuning.mergedInto.empty() ? worthOf(recipe, verdict)
                                                                : std::vector<Figure>()};
  tuning.confirmed =
      confirmedBy(origin ? origin->estimate : Estimate{1, 1, 1}, verdict.finalist->cpu);
  for (const Path &file : program.parsedOf(hot).dependencies)
    if (file == unit.source || isWithin(file, cacheOf(hot).directory().parent_path()))
      tuning.dependencies[cacheOf(hot).nameOf(file)] =
          hashText(llvm::expectedToOptional(readFile(file)).value_or(""));
  return tuning;
}

LinkTuning CacheUpdater::linkTuningFor(const MergeGroup &group, const Verdict &verdict,
                                       const HotSites &sites) const {
  const ConfirmedCandidate &winner = *verdict.finalist;
  LinkTuning tuning{.image = program.imageOf(group).record.output.filename(),
                    .flags = program.unitOf(group.members.front()).call.flagsDigest(),
                    .compiler = compilerIdentity(),
                    .bound = bindRecipe(group, program.code, winner.candidate),
                    .confirmed = confirmedBy(winner.estimate, verdict.finalist->cpu)};
  tuning.explanation.worth = worthOf(tuning.bound.recipe, verdict);
  for (const auto &[hot, renamed] : llvm::zip(group.members, group.code.renamed)) {
    tuning.members.push_back(
        {program.unitOf(hot).source.filename(), program.code.units[hot].profile.digest});
    for (Explanation::Function site : sites[hot]) {
      site.unit = cacheOf(hot).nameOf(program.unitOf(hot).source);
      if (renamed.contains(site.name))
        site.name = renamed.at(site.name);
      tuning.explanation.functions.push_back(std::move(site));
    }
  }
  return tuning;
}

/// A link tuning goes when a member's tuning does. It also goes for a new winner that leaves its
/// members alone, since that winner was measured without the merging.
llvm::Error CacheUpdater::dropLinkTunings(bool ofAllImages, Edits &edits,
                                          std::set<UnitId> &changed) const {
  std::set<std::string> images;
  for (const Lookup &lookup : lookups)
    for (const std::string &image : lookup.own ? lookup.own->mergedInto : Arguments()) {
      editOf(*lookup.cache, edits).putLink(image, std::nullopt);
      images.insert(image);
    }
  for (const Image &image : program.project.images)
    if (ofAllImages)
      images.insert(image.record.output.filename());
  // The members that are not hot now keep what they had without the merging.
  for (const auto &[index, unit] : program.project.units.entries()) {
    if (images.empty() || program.code.find(index))
      continue;
    auto [cache, eligible, tuning, otherwise, problem] =
        lookUp(unit.call, unit.source, unit.record.directory);
    Arguments kept;
    for (const std::string &image : tuning ? tuning->mergedInto : Arguments())
      if (images.contains(image))
        editOf(*cache, edits).putLink(image, std::nullopt);
      else
        kept.push_back(image);
    if (!tuning || kept == std::exchange(tuning->mergedInto, kept))
      continue;
    const bool isIdle = kept.empty() && tuning->bound.recipe.empty();
    CT_CHECK(
        editOf(*cache, edits).put(unit.source, tuning->variant, isIdle ? std::nullopt : tuning));
    changed.insert(index);
  }
  return llvm::Error::success();
}

llvm::Expected<std::set<UnitId>> CacheUpdater::write(const Verdict &verdict, bool oldWinnerHarms,
                                                     Deadline deadline) const {
  const HotSites sites =
      verdict.accepted ? hotSitesOf(program, verdict.finalist->candidate, deadline) : HotSites();
  std::map<HotUnitId, std::optional<Tuning>> changes;
  std::set<UnitId> units;
  for (const auto &[hot, lookup] : lookups.entries()) {
    const bool wasTuned = program.unitOf(hot).outcome == Outcome::Tuned;
    const bool stays = !verdict.accepted && !oldWinnerHarms && isInForce(hot);
    if (!stays)
      changes[hot] = verdict.accepted ? tuningFor(hot, verdict, sites) : std::nullopt;
    if (stays ? !wasTuned : wasTuned || changes[hot])
      units.insert(program.code.units[hot].unit);
  }
  Edits edits;
  if (!changes.empty())
    CT_CHECK(dropLinkTunings(verdict.accepted, edits, units));
  // Before as well as after: a kill must not leave objects that the build takes for current.
  CT_CHECK(markOutOfDate(program.project, units));
  for (const auto &[hot, tuning] : changes)
    CT_CHECK(editOf(cacheOf(hot), edits)
                 .put(program.unitOf(hot).source, program.unitOf(hot).call.variant(), tuning));
  if (verdict.accepted && verdict.finalist->candidate.merged)
    for (const MergeGroup &group : program.groups) {
      const LinkTuning tuning = linkTuningFor(group, verdict, sites);
      editOf(cacheOf(group.members.front()), edits).putLink(tuning.image, tuning);
    }
  for (const auto &[folder, edit] : edits)
    CT_CHECK(edit.commit());
  CT_CHECK(markOutOfDate(program.project, units));
  CT_TRY(state, stateDirectory());
  markOtherBuildsOutOfDate(program.project, units, RecordStore(state));
  return units;
}

} // namespace ct
