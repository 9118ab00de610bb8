#include "driver/tune/hot_units.h"

namespace ct {

llvm::Expected<HotCode> pickHotUnits(const Project &project, const ProgramProfile &profile,
                                     const std::vector<size_t> &tunable) {
  constexpr double leastShare = 0.003;
  constexpr size_t maxUnits = 32;
  HotCode code;
  for (const UnitProfile &unit : profile.units)
    code.totalCost += unit.cost();
  for (const size_t unit : tunable)
    if (const double share = profile.units[unit].cost() / code.totalCost; share >= leastShare)
      code.units.push_back({unit, share, profile.units[unit]});
  std::ranges::stable_sort(code.units, std::greater(), &HotUnit::share);
  code.units.resize(std::min(code.units.size(), maxUnits));
  if (!code.units.empty())
    return code;

  const auto hottest = std::ranges::max_element(profile.units, {}, &UnitProfile::cost);
  if (hottest->cost() == 0)
    return fail("the workload ran no code that clang-tune compiled; clean, then build again with "
                "CC=clang-tune and CXX=clang-tune++");
  const Unit &unit = project.units[hottest - profile.units.begin()];
  return fail("the time goes to {0}, which cannot be tuned: {1}", unit.source.string(),
              unit.call.untunable.empty() ? "--only or --exclude leaves it out"
                                          : unit.call.untunable);
}

} // namespace ct
