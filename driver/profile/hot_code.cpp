#include "driver/profile/hot_code.h"

#include "driver/cache/lookup.h"
#include "passes/carry/counters.h"
#include "passes/profile/annotate.h"

#include <set>

namespace ct {

std::optional<HotUnitId> HotCode::find(UnitId unit) const {
  for (const auto &[id, hot] : units.entries())
    if (hot.unit == unit)
      return id;
  return std::nullopt;
}

llvm::Expected<HotCode> pickHotUnits(const Project &project,
                                     const IdVector<UnitId, UnitProfile> &profiles,
                                     const std::vector<UnitId> &tunable) {
  constexpr double leastShare = 0.003, mostLeftOut = 0.01;
  HotCode code;
  std::vector<const Counts *> counts;
  for (const UnitProfile &unit : profiles) {
    code.totalCost += unit.cost();
    counts.push_back(&unit.counts);
  }
  code.hotCount = roundedCount(hotCountOf(counts));
  std::vector<UnitId> coldestFirst = tunable;
  std::ranges::stable_sort(coldestFirst, {}, [&](UnitId unit) { return profiles[unit].cost(); });
  double leftOut = 0;
  for (const UnitId unit : coldestFirst)
    if (const double share = profiles[unit].cost() / code.totalCost;
        share >= leastShare || leftOut + share >= mostLeftOut)
      code.units.push_back({unit, share, profiles[unit]});
    else
      leftOut += share;
  std::ranges::stable_sort(code.units, std::greater(), &HotUnit::share);
  if (!code.units.empty())
    return code;

  const UnitId hottest =
      std::ranges::max(profiles.ids(), {}, [&](UnitId id) { return profiles[id].cost(); });
  if (profiles[hottest].cost() == 0)
    return fail("the workload ran no code that clang-tune compiled; clean, then build again with "
                "CC=clang-tune and CXX=clang-tune++");
  const Unit &unit = project.units[hottest];
  return fail("the time goes to {}, which cannot be tuned: {}", unit.source.string(),
              unit.call.untunable.empty() ? "--only or --exclude leaves it out"
                                          : unit.call.untunable);
}

void addUnitsTunedAlong(HotCode &code, const Project &project,
                        const IdVector<UnitId, UnitProfile> &profiles,
                        const std::vector<UnitId> &tunable) {
  const auto winnerOf = [&](UnitId id) {
    const Unit &unit = project.units[id];
    const Lookup lookup = lookUp(unit.call, unit.source, unit.record.directory);
    return lookup.carriesOwn ? std::optional(lookup.own->winner) : std::nullopt;
  };
  std::set<std::optional<std::string>> winners;
  for (const HotUnit &hot : code.units)
    winners.insert(winnerOf(hot.unit));
  winners.erase(std::nullopt);
  for (const UnitId unit : tunable)
    if (!code.find(unit) && !profiles[unit].digest.empty() &&
        (winners.contains(winnerOf(unit)) ||
         (!winnerOf(unit) && project.units[unit].outcome == Outcome::Carried)))
      code.units.push_back({unit, profiles[unit].cost() / code.totalCost, profiles[unit]});
}

} // namespace ct
