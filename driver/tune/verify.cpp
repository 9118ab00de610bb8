#include "driver/tune/verify.h"

#include "driver/cache/lookup.h"
#include "driver/merge/merged_link.h"
#include "driver/replay/compile.h"
#include "driver/replay/link.h"
#include "support/format.h"
#include "support/installation.h"
#include "support/parallel.h"

namespace ct {
namespace {

constexpr BuildId tunedBuild = 1;

struct TwoBuilds : Timer {
  explicit TwoBuilds(Runner &runner) : runner(runner) {}
  llvm::Expected<Measurement> run(BuildId build, Seconds timeLimit) override {
    return runner.measure(files[build], timeLimit);
  }
  Instant now() const override { return currentTime(); }

  Runner &runner;
  std::map<UnitId, Path> objects[2];
  Substitutions files[2];
};

/// Each unit that is compiled gets the outcome that the next build would give it.
llvm::Error compileBothWays(Project &project, const Path &scratch, TwoBuilds &builds) {
  std::vector<UnitId> jobs;
  for (const auto &[index, unit] : project.units.entries()) {
    const Lookup lookup = lookUp(unit.call, unit.source, unit.record.directory);
    if (!lookup.problem.empty())
      return fail("{}", lookup.problem);
    if (!lookup.offersAny() && unit.built && !tookTuning(unit.outcome))
      continue;
    jobs.push_back(index);
    for (const BuildId build : {baselineBuild, tunedBuild})
      builds.objects[build][index] = scratch / formatText("{}-{}.o", numberOf(index), build);
  }
  return runJobs(jobs.size(), [&](size_t job) -> llvm::Error {
    const UnitId index = jobs[job];
    Unit &unit = project.units[index];
    CT_CHECK(runToSuccess(compileCommand(unit, builds.objects[baselineBuild].at(index)), {}));
    CT_TRY(applied, compileAsTheBuildWould(unit, builds.objects[tunedBuild].at(index), {}));
    unit.outcome = applied ? Outcome::Tuned : Outcome::Plain;
    return llvm::Error::success();
  });
}

llvm::Error linkBothWays(const Project &project, const Path &scratch, TwoBuilds &builds) {
  for (const auto &[index, image] : project.images.entries()) {
    for (const BuildId build : {baselineBuild, tunedBuild})
      CT_CHECK(relink(image, {builds.objects[build]},
                      scratch / formatText("{}-{}", numberOf(index), build), {})
                   .moveInto(builds.files[build][image.file]));
    CT_CHECK(mergeInto(builds.files[tunedBuild][image.file], image, builds.objects[tunedBuild]));
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Confirmation> verify(const TuneOptions &options) {
  constexpr int pairs = 40;
  const Budget budget{options.budget.value_or(usualBudget)};
  Progress progress(budget.total);
  CT_TRY(state, stateDirectory());
  CT_TRY(found, discoverProgram(options.target, RecordStore(state), budget, progress));
  Project &project = found.project;
  Runner &runner = *found.runner;

  progress.stage("building");
  TwoBuilds builds(runner);
  CT_CHECK(compileBothWays(project, found.scratch.path(), builds));
  if (!std::ranges::contains(project.units, Outcome::Tuned, &Unit::outcome))
    return fail("no cached recipe applies to {}; `clang-tune status` says why",
                project.images.front().file.string());
  CT_CHECK(linkBothWays(project, found.scratch.path(), builds));

  progress.stage("verifying");
  CT_CHECK(runner.calibrate(builds.files[baselineBuild], budget * shares::firstRun).takeError());
  const Seconds runLimit = 10 * found.runSeconds + 5s;
  CT_TRY(refusal, runner.check(builds.files[tunedBuild], 5 * runner.checkSeconds() + 5s));
  if (refusal)
    return Confirmation{.refusal = refusal};
  std::mt19937_64 random(options.seed);
  return confirm(builds, tunedBuild, pairs, budget.end() - budget * shares::clearingUp, runLimit,
                 random);
}

} // namespace ct
