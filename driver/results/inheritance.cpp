#include "driver/results/inheritance.h"

#include "passes/carry/carry.h"
#include "passes/ir/frontend.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>

namespace ct {
namespace {

llvm::Expected<Lookup> usableLookup(const Unit &unit, const std::vector<Path> &hotSources) {
  Lookup lookup = lookUp(unit.call, unit.source, unit.record.directory);
  if (lookup.cache && !lookup.problem.empty())
    return fail("{}; mend or remove that file, or run `clang-tune clean`", lookup.problem);
  if (!lookup.cache)
    lookup.cache = Cache::placeFor(unit.source, hotSources);
  if (!lookup.cache->isUsable())
    return fail("cannot keep tunings in {}; set CLANG_TUNE_DIR to a folder of yours",
                lookup.cache->directory().string());
  return lookup;
}

llvm::Error findOrigin(Inheritance &unit, const std::string &digest, const Path &bitcode) {
  const Lookup &lookup = unit.lookup;
  for (const Tuning &tuning : lookup.eligible)
    if (tuning.bound.digest == digest) {
      unit.origin = tuning;
      unit.isOwn = unit.isVerified = true;
      unit.recipe = tuning.bound.recipe;
      unit.merged = tuning.merged.transform([](const Membership &merged) { return merged.recipe; });
      return llvm::Error::success();
    }
  // A search may start from a tuning that other flags keep from the build.
  Lookup anyFlags = lookup;
  anyFlags.carriesOwn = lookup.own.has_value();
  if (!anyFlags.offersAny())
    return llvm::Error::success();
  llvm::LLVMContext context;
  CT_TRY(module, readBitcode(bitcode, context));
  if (const std::optional<Carried> carried = carryOver(*module, anyFlags.carry())) {
    unit.origin = anyFlags.carriedTuning(carried->origin);
    unit.isOwn = anyFlags.carriesOwn;
    unit.recipe = normalised(carried->bound.recipe);
    unit.merged = carried->merged;
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<IdVector<HotUnitId, Inheritance>> inheritanceOf(const ProfiledProgram &program) {
  std::vector<Path> sources;
  sources.reserve(program.code.units.size());
  for (const HotUnitId hot : program.code.units.ids())
    sources.push_back(program.unitOf(hot).source);
  IdVector<HotUnitId, Inheritance> units(sources.size());
  CT_CHECK(runJobs(units.size(), [&](size_t job) -> llvm::Error {
    const HotUnitId hot{job};
    CT_CHECK(usableLookup(program.unitOf(hot), sources).moveInto(units[hot].lookup));
    return findOrigin(units[hot], program.code.units[hot].profile.digest,
                      program.parsedOf(hot).bitcode);
  }));
  return units;
}

} // namespace ct
