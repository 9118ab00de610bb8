#include "driver/tune/verify.h"

#include "driver/cache/lookup.h"
#include "driver/replay/compile.h"
#include "driver/replay/merged_link.h"
#include "driver/support/installation.h"
#include "driver/support/parallel.h"

namespace ct {
namespace {

constexpr BuildId tunedBuild = 1;

struct TwoBuilds : Track {
  explicit TwoBuilds(Runner &runner) : runner(runner) {}
  llvm::Expected<Measurement> run(BuildId build, double secondsLimit) override {
    return runner.measure(files[build], secondsLimit);
  }
  double now() const override { return monotonicSeconds(); }

  Runner &runner;
  std::map<size_t, Path> objects[2];
  Substitutions files[2];
};

/// Each unit that is compiled gets the outcome that the next build would give it.
llvm::Error compileBothWays(Project &project, const Path &scratch, TwoBuilds &builds) {
  std::vector<std::pair<size_t, Request>> jobs;
  for (const auto &[index, unit] : llvm::enumerate(project.units)) {
    const Lookup lookup = lookUp(unit.call, unit.source, unit.record.directory);
    if (!lookup.problem.empty())
      return fail("{0}", lookup.problem);
    if (lookup.eligible.empty() && unit.built && unit.outcome != Outcome::Tuned)
      continue;
    jobs.emplace_back(index, Request{lookup.offers()});
    for (const BuildId build : {baselineBuild, tunedBuild})
      builds.objects[build][index] = scratch / llvm::formatv("{0}-{1}.o", index, build).str();
  }
  return runJobs(jobs.size(), [&](size_t job) -> llvm::Error {
    const auto &[index, request] = jobs[job];
    Unit &unit = project.units[index];
    CT_CHECK(runToSuccess(compileCommand(unit, builds.objects[baselineBuild].at(index)), {}));
    CT_TRY(applied, compileWithOffers(compileCommand(unit, builds.objects[tunedBuild].at(index)),
                                      unit.argument.values.front(), request, {}));
    unit.outcome = applied ? Outcome::Tuned : Outcome::Plain;
    return llvm::Error::success();
  });
}

llvm::Error linkBothWays(const Project &project, const Path &scratch, TwoBuilds &builds) {
  for (const auto &[index, image] : llvm::enumerate(project.images)) {
    for (const BuildId build : {baselineBuild, tunedBuild})
      CT_CHECK(relink(image, {builds.objects[build]},
                      scratch / llvm::formatv("{0}-{1}", index, build).str(), {})
                   .moveInto(builds.files[build][image.file]));
    applyLinkTuning(project, image, builds.objects[tunedBuild],
                    builds.files[tunedBuild][image.file]);
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Confirmation> verify(const TuneOptions &options) {
  constexpr int pairs = 40;
  const double deadline = monotonicSeconds() + 0.95 * options.budgetSeconds;
  Progress progress(options.budgetSeconds);
  CT_TRY(state, stateDirectory());
  CT_TRY(session, Session::discover(options, RecordStore(state), progress));
  Project &project = session->subject.project;
  Runner &runner = *session->runner;

  progress.stage("building");
  TwoBuilds builds(runner);
  CT_CHECK(compileBothWays(project, session->scratch.path(), builds));
  if (!std::ranges::count(project.units, Outcome::Tuned, &Unit::outcome))
    return fail("no cached recipe applies to {0}; `clang-tune status` says why",
                project.images.front().file.string());
  CT_CHECK(linkBothWays(project, session->scratch.path(), builds));

  progress.stage("verifying");
  CT_CHECK(runner.calibrate(builds.files[baselineBuild], options.budgetSeconds / 3).takeError());
  const double runLimit = 10 * session->workloadSeconds + 5;
  CT_TRY(refusal, runner.check(builds.files[tunedBuild], 5 * runner.checkSeconds() + 5));
  if (refusal)
    return Confirmation{.refusal = refusal};
  std::mt19937_64 random(options.seed);
  return confirm(builds, tunedBuild, pairs, deadline, runLimit, random);
}

} // namespace ct
