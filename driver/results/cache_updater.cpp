#include "driver/results/cache_updater.h"

namespace ct {

llvm::Expected<CacheUpdater> CacheUpdater::open(const ProfiledProgram &program) {
  CT_TRY(units, inheritanceOf(program));
  CacheUpdater updater(program, std::move(units));
  updater.old = updater.inherited();
  for (const auto &[recipe, hot] : llvm::zip_equal(updater.old.recipes, program.code.units))
    recipe = restrictTo(std::move(recipe), hot.profile);
  return updater;
}

Candidate CacheUpdater::inherited() const {
  Candidate candidate(units.size());
  for (const auto &[hot, unit] : units.entries()) {
    candidate.merged |= unit.merged && program.code.canMerge;
    candidate.recipes[hot] = unit.merged.value_or(unit.recipe);
  }
  return normalised(std::move(candidate));
}

Candidate CacheUpdater::inheritedFallback() const {
  Candidate candidate(units.size());
  for (const auto &[hot, unit] : units.entries())
    candidate.recipes[hot] = unit.recipe;
  return normalised(std::move(candidate));
}

bool CacheUpdater::isInForce(HotUnitId hot) const {
  return units[hot].isVerified || units[hot].lookup.carriesOwn;
}

bool CacheUpdater::hasUnverifiedTuning() const {
  return llvm::any_of(units,
                      [](const Inheritance &unit) { return unit.origin && !unit.isVerified; });
}

double CacheUpdater::knownShare() const {
  double cost = 0;
  for (const auto &[unit, hot] : llvm::zip(units, program.code.units))
    for (const FunctionProfile &function : hot.profile.functions)
      if (unit.origin && unit.origin->bound.counts.contains(function.name))
        cost += function.cost;
  return cost / program.code.totalCost;
}

double CacheUpdater::oldSpeedup() const {
  double speedup = 1;
  for (const Inheritance &unit : units)
    if (const std::optional<Tuning> &tuning = unit.origin)
      speedup = std::max(speedup,
                         (tuning->merged ? tuning->merged->confirmed : tuning->confirmed).speedup);
  return speedup;
}

} // namespace ct
