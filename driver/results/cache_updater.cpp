#include "driver/results/cache_updater.h"

#include <llvm/ADT/Sequence.h>

namespace ct {
namespace {

llvm::Error brokenCache(const std::string &problem) {
  return fail("{}; mend or remove that file, or run `clang-tune clean`", problem);
}

} // namespace

llvm::Expected<CacheUpdater> CacheUpdater::open(const ProfiledProgram &program) {
  CacheUpdater updater(program);
  std::vector<Path> sources;
  sources.reserve(program.code.units.size());
  for (const HotUnitId hot : program.code.units.ids())
    sources.push_back(program.unitOf(hot).source);
  for (const HotUnitId hot : program.code.units.ids()) {
    const Unit &unit = program.unitOf(hot);
    const Path &source = unit.source;
    Lookup lookup = lookUp(unit.call, source, unit.record.directory);
    if (lookup.cache && !lookup.problem.empty())
      return brokenCache(lookup.problem);
    if (!lookup.cache)
      lookup.cache = Cache::placeFor(source, sources);
    if (const Path &folder = lookup.cache->directory(); !lookup.cache->isUsable())
      return fail("cannot keep tunings in {}; set CLANG_TUNE_DIR to a folder of yours",
                  folder.string());
    if (lookup.own) {
      const std::optional<Membership> &merged = lookup.own->merged;
      updater.old.merged |= merged && program.code.canMerge;
      updater.old.recipes[hot] = restrictTo(merged ? merged->recipe : lookup.own->bound.recipe,
                                            program.code.units[hot].profile);
      updater.speedup =
          std::max(updater.speedup, (merged ? merged->confirmed : lookup.own->confirmed).speedup);
    }
    updater.lookups.push_back(std::move(lookup));
  }
  updater.old = normalised(std::move(updater.old));
  return updater;
}

bool CacheUpdater::isInForce(HotUnitId hot) const {
  return llvm::any_of(lookups[hot].eligible, [&](const Tuning &tuning) {
    return tuning.bound.digest == program.code.units[hot].profile.digest;
  });
}

bool CacheUpdater::hasStaleTuning() const {
  return llvm::any_of(lookups.ids(),
                      [&](HotUnitId hot) { return lookups[hot].own && !isInForce(hot); });
}

double CacheUpdater::knownShare() const {
  double cost = 0;
  for (const auto &[lookup, hot] : llvm::zip(lookups, program.code.units))
    for (const FunctionProfile &function : hot.profile.functions)
      if (lookup.own && lookup.own->bound.counts.contains(function.name))
        cost += function.cost;
  return cost / program.code.totalCost;
}

} // namespace ct
