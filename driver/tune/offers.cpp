#include "driver/tune/offers.h"

#include "driver/replay/merge.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

std::vector<size_t> membersOf(const Image &image, const Project &project, const HotCode &code) {
  const std::vector<size_t> order = image.units();
  const auto belongs = [&](const HotUnit &hot) {
    return llvm::is_contained(order, hot.unit) && canMerge(project.units[hot.unit]) &&
           llvm::count_if(project.images, [&](const Image &other) {
             return llvm::is_contained(other.units(), hot.unit);
           }) == 1;
  };
  const auto hottest = llvm::find_if(code.units, belongs);
  std::vector<size_t> members;
  for (const size_t unit : order)
    if (const auto hot = std::ranges::find(code.units, unit, &HotUnit::unit);
        hot != code.units.end() && belongs(*hot) &&
        project.units[unit].call.flagsDigest() == project.units[hottest->unit].call.flagsDigest())
      members.push_back(hot - code.units.begin());
  return members;
}

Offer withoutUnusedCounters(Offer offer) {
  if (offer.recipe.empty())
    offer.counts.clear();
  if (!uses(offer.recipe, entries::profile))
    for (auto &[function, counters] : offer.counts)
      counters.clear();
  return offer;
}

} // namespace

std::vector<MergeGroup> findMergeGroups(const Project &project, const ProgramProfile &profile,
                                        const HotCode &code, const Baseline &baseline,
                                        const Path &scratch) {
  std::vector<MergeGroup> groups;
  for (const auto &[index, image] : llvm::enumerate(project.images)) {
    MergeGroup group{index, membersOf(image, project, code),
                     scratch / ("merged-" + std::to_string(index) + ".bc")};
    std::map<size_t, Path> bitcode;
    for (const size_t member : group.members)
      bitcode[code.units[member].unit] = profile.parsed[code.units[member].unit].bitcode;
    // Units that cannot be joined, as when their module flags clash, are tuned one by one.
    if (!bitcode.empty() &&
        !llvm::errorToBool(mergeUnits(image, bitcode, baseline.objects,
                                      baseline.files.at(image.file), group.bitcode)
                               .moveInto(group.code)) &&
        (bitcode.size() > 1 || group.code.hidesVariables))
      groups.push_back(std::move(group));
  }
  return groups;
}

Offer offerFor(const HotUnit &unit, const Recipe &recipe) {
  return withoutUnusedCounters({unit.profile.digest, recipe, unit.profile.counts});
}

Offer offerFor(const MergeGroup &group, const HotCode &code, const Plan &plan) {
  Offer offer{.digest = group.code.digest};
  for (size_t unit = code.units.size(); unit-- > 0;) {
    const auto member = llvm::find(group.members, unit);
    if (member == group.members.end())
      continue;
    const auto &renamed = group.code.renamed[member - group.members.begin()];
    const auto nameOf = [&](const std::string &function) {
      return renamed.contains(function) ? renamed.at(function) : function;
    };
    const std::set<std::string> &unlike = group.code.unlike[member - group.members.begin()];
    for (const Choice &choice : plan.recipes[unit])
      if (!unlike.contains(nameOf(choice.function)))
        choose(offer.recipe, {choice.entry, choice.value, nameOf(choice.function), choice.loop});
    // Each unit counted its own calls to an inline function.
    for (const auto &[function, counters] : code.units[unit].profile.counts) {
      if (unlike.contains(nameOf(function)))
        continue;
      std::vector<uint64_t> &sums = offer.counts[nameOf(function)];
      sums.resize(counters.size());
      std::ranges::transform(sums, counters, sums.begin(), std::plus());
    }
  }
  offer.recipe = normalised(std::move(offer.recipe));
  return withoutUnusedCounters(std::move(offer));
}

} // namespace ct
