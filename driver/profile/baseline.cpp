#include "driver/profile/baseline.h"

#include "driver/cache/lookup.h"
#include "driver/replay/compile.h"
#include "driver/replay/link.h"
#include "support/parallel.h"

namespace ct {

llvm::Expected<Baseline> buildBaseline(const Project &project, const ProgramProfile &profile,
                                       const HotCode &code, const Path &scratch,
                                       Deadline deadline) {
  const auto limits = [&] { return Limits{.seconds = timeUntil(deadline)}; };
  Baseline baseline;

  std::vector<UnitId> jobs;
  for (const auto &[index, unit] : project.units.entries()) {
    const bool edited = modificationTime(unit.source) > unit.builtAt ||
                        llvm::any_of(profile.parsed[index].dependencies, [&](const Path &file) {
                          return modificationTime(file) > unit.builtAt;
                        });
    // A cold unit keeps any tuning that another workload gave it, so it is measured with that.
    const bool mayBeTuned =
        !code.find(index) && lookUp(unit.call, unit.source, unit.record.directory).offersAny();
    if (!unit.built || edited || tookTuning(unit.outcome) || mayBeTuned) {
      baseline.objects[index] = scratch / ("plain-" + numberOf(index) + ".o");
      jobs.push_back(index);
    }
  }
  CT_CHECK(runJobs(jobs.size(), [&](size_t job) -> llvm::Error {
    const Unit &unit = project.units[jobs[job]];
    const Path &object = baseline.objects.at(jobs[job]);
    if (llvm::Error error = code.find(jobs[job])
                                ? runToSuccess(compileCommand(unit, object), limits())
                                : compileAsTheBuildWould(unit, object, limits()).takeError())
      return fail("cannot compile {}: {}", unit.source.string(), llvm::toString(std::move(error)));
    return llvm::Error::success();
  }));
  for (const auto &[index, image] : project.images.entries()) {
    CT_TRY(file,
           relink(image, {baseline.objects}, scratch / ("plain-" + numberOf(index)), limits()));
    baseline.files[image.file] = file;
  }
  return baseline;
}

} // namespace ct
