// The half of Store that writes.

#include "driver/replay/out_of_date.h"
#include "driver/support/installation.h"
#include "driver/tune/hot_sites.h"
#include "driver/tune/store.h"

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

std::optional<Tuning> Store::tuningFor(size_t hot, const Verdict &verdict,
                                       const Sites &sites) const {
  const Unit &unit = unitOf(hot);
  const ConfirmedPlan *origin = &*verdict.finalist;
  Tuning tuning{.source = cacheOf(hot).nameOf(unit.source),
                .variant = unit.call.variant(),
                .flags = unit.call.flagsDigest(),
                .compiler = compilerIdentity()};
  for (const MergeGroup &group : subject.groups)
    if (origin->plan.merged && llvm::is_contained(group.members, hot))
      tuning.mergedInto.push_back(subject.project.images[group.image].record.output.filename());
  Recipe recipe = origin->plan.recipes[hot];
  if (!tuning.mergedInto.empty()) {
    // A member's own object is used only when the merging no longer applies.
    origin = verdict.fallback ? &*verdict.fallback : nullptr;
    recipe = origin ? origin->plan.recipes[hot] : Recipe();
  } else if (recipe.empty()) {
    return std::nullopt;
  }
  tuning.offer = offerFor(subject.code.units[hot], recipe);
  if (!recipe.empty())
    tuning.explanation = {sites[hot], tuning.mergedInto.empty() ? worthOf(recipe, verdict)
                                                                : std::vector<Figure>()};
  tuning.confirmed = confirmedBy(origin ? origin->estimate : Estimate{1, 1, 1}, subject.cpu);
  for (const Path &file : subject.profile.parsed[subject.code.units[hot].unit].dependencies)
    if (file == unit.source || isWithin(file, cacheOf(hot).directory().parent_path()))
      tuning.dependencies[cacheOf(hot).nameOf(file)] =
          hashText(llvm::expectedToOptional(readFile(file)).value_or(""));
  return tuning;
}

LinkTuning Store::linkTuningFor(const MergeGroup &group, const Verdict &verdict,
                                const Sites &sites) const {
  const ConfirmedPlan &winner = *verdict.finalist;
  LinkTuning tuning{.image = subject.project.images[group.image].record.output.filename(),
                    .flags = unitOf(group.members.front()).call.flagsDigest(),
                    .compiler = compilerIdentity(),
                    .offer = offerFor(group, subject.code, winner.plan),
                    .confirmed = confirmedBy(winner.estimate, subject.cpu)};
  tuning.explanation.worth = worthOf(tuning.offer.recipe, verdict);
  for (const auto &[hot, renamed] : llvm::zip(group.members, group.code.renamed)) {
    tuning.members.push_back(
        {unitOf(hot).source.filename(), subject.code.units[hot].profile.digest});
    for (Explanation::Function site : sites[hot]) {
      site.unit = cacheOf(hot).nameOf(unitOf(hot).source);
      if (renamed.contains(site.name))
        site.name = renamed.at(site.name);
      tuning.explanation.functions.push_back(std::move(site));
    }
  }
  return tuning;
}

/// A link tuning goes when a member's tuning does. It also goes for a new winner that leaves its
/// members alone, since that winner was measured without the merging.
llvm::Error Store::dropLinkTunings(bool ofAllImages, Edits &edits,
                                   std::set<size_t> &changed) const {
  std::set<std::string> images;
  for (const Lookup &lookup : lookups)
    for (const std::string &image : lookup.own ? lookup.own->mergedInto : Arguments()) {
      editOf(*lookup.cache, edits).putLink(image, std::nullopt);
      images.insert(image);
    }
  for (const Image &image : subject.project.images)
    if (ofAllImages)
      images.insert(image.record.output.filename());
  // The members that are not hot now keep what they had without the merging.
  for (const auto &[index, unit] : llvm::enumerate(subject.project.units)) {
    if (images.empty() || std::ranges::count(subject.code.units, index, &HotUnit::unit))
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
    const bool isIdle = kept.empty() && tuning->offer.recipe.empty();
    CT_CHECK(
        editOf(*cache, edits).put(unit.source, tuning->variant, isIdle ? std::nullopt : tuning));
    changed.insert(index);
  }
  return llvm::Error::success();
}

llvm::Expected<std::set<size_t>> Store::write(const Verdict &verdict, bool oldWinnerHarms,
                                              double deadline) const {
  const Sites sites =
      verdict.accepted ? hotSitesOf(subject, verdict.finalist->plan, deadline) : Sites();
  std::map<size_t, std::optional<Tuning>> changes;
  std::set<size_t> units;
  for (const auto &[hot, lookup] : llvm::enumerate(lookups)) {
    const bool wasTuned = unitOf(hot).outcome == Outcome::Tuned;
    const bool stays = !verdict.accepted && !oldWinnerHarms && isInForce(hot);
    if (!stays)
      changes[hot] = verdict.accepted ? tuningFor(hot, verdict, sites) : std::nullopt;
    if (stays ? !wasTuned : wasTuned || changes[hot])
      units.insert(subject.code.units[hot].unit);
  }
  Edits edits;
  if (!changes.empty())
    CT_CHECK(dropLinkTunings(verdict.accepted, edits, units));
  // Before as well as after: a kill must not leave objects that the build takes for current.
  CT_CHECK(markOutOfDate(subject.project, units));
  for (const auto &[hot, tuning] : changes)
    CT_CHECK(
        editOf(cacheOf(hot), edits).put(unitOf(hot).source, unitOf(hot).call.variant(), tuning));
  if (verdict.accepted && verdict.finalist->plan.merged)
    for (const MergeGroup &group : subject.groups) {
      const LinkTuning tuning = linkTuningFor(group, verdict, sites);
      editOf(cacheOf(group.members.front()), edits).putLink(tuning.image, tuning);
    }
  for (const auto &[folder, edit] : edits)
    CT_CHECK(edit.commit());
  CT_CHECK(markOutOfDate(subject.project, units));
  CT_TRY(state, stateDirectory());
  markOtherBuildsOutOfDate(subject.project, units, RecordStore(state));
  return units;
}

} // namespace ct
