#include "driver/tune/session.h"

#include "driver/measure/confirm.h"
#include "driver/replay/compile.h"
#include "driver/support/installation.h"
#include "driver/tune/hot_units.h"
#include "driver/tune/sampling.h"

#include <llvm/TargetParser/Host.h>

#include <cmath>

namespace ct {
namespace {

/// Discovery, the -O0 run, calibration, one candidate's race and the shortest confirmation.
constexpr int leastRuns = 1 + 3 + 3 + 4 + 2 * (minConfirmationPairs + 1);

llvm::Expected<Path> makeFolder(const Path &path) {
  std::error_code error;
  std::filesystem::create_directory(path, error);
  if (error)
    return fail("cannot create {0}: {1}", path.string(), error.message());
  return path;
}

} // namespace

llvm::Expected<std::unique_ptr<Session>>
Session::discover(const TuneOptions &options, const RecordStore &records, Progress &progress) {
  if (llvm::Error error = recoverAfterKill())
    llvm::errs() << "clang-tune: warning: " << llvm::toString(std::move(error)) << "\n";
  CT_TRY(scratch, Scratch::create());
  auto session = std::make_unique<Session>(std::move(scratch));
  CT_TRY(runs, makeFolder(session->scratch.path() / "runs"));

  progress.stage("running the workload");
  CT_CHECK(Runner::create(options.workloads, runs).moveInto(session->runner));
  CT_TRY(discovery, session->runner->discover(options.budgetSeconds / 3));
  session->workloadSeconds = discovery.wallSeconds;
  session->subject.cpu = cpuName();
  CT_CHECK(
      findProject(discovery.loaded, options.program, records).moveInto(session->subject.project));
  return session;
}

llvm::Expected<std::unique_ptr<Session>> Session::openSource(const Path &source, const Path &folder,
                                                             double budgetSeconds,
                                                             Progress &progress) {
  const Path program = folder / "program";
  const double deadline = monotonicSeconds() + budgetSeconds;
  CT_CHECK(runToSuccess(
      {.arguments = {wrapperPath(source.extension() != ".c"), "-O3", source, "-lm", "-o", program},
       .environment = {{"XDG_CACHE_HOME", folder},
                       {"CLANG_TUNE_DIR", folder},
                       {"CLANG_TUNE_RUN", ""}}},
      {}));
  return open(
      {.workloads = {{.command = {program}, .directory = folder}}, .budgetSeconds = budgetSeconds},
      RecordStore(folder / "clang-tune"), deadline, progress);
}

llvm::Expected<std::unique_ptr<Session>> Session::open(const TuneOptions &options,
                                                       const RecordStore &records, double deadline,
                                                       Progress &progress) {
  CT_TRY(session, discover(options, records, progress));
  CT_TRY(counting, makeFolder(session->scratch.path() / "runs/profile"));
  CT_TRY(builds, makeFolder(session->scratch.path() / "builds"));
  Subject &subject = session->subject;
  Runner &runner = *session->runner;
  const double runSeconds = session->workloadSeconds;
  CT_TRY(tunable, tunableUnits(subject.project, options.filter));
  if (leastRuns * runSeconds > options.budgetSeconds)
    return fail("the workload takes {0:f1} s, too long to confirm a gain within the budget; give "
                "--budget {1}s or more, or a shorter input",
                runSeconds, static_cast<int>(std::ceil(2 * leastRuns * runSeconds)));

  progress.stage("profiling at -O0");
  CT_TRY(profiled, unitsWorthProfiling(subject.project, runner, options.budgetSeconds));
  CT_CHECK(profileAtO0(subject.project, profiled, runner, counting, runSeconds,
                       options.budgetSeconds / 5, deadline)
               .moveInto(subject.profile));
  if (!subject.profile.complete)
    progress.note("the -O0 run was cut off, so only the start of the workload was profiled");
  CT_CHECK(pickHotUnits(subject.project, subject.profile, tunable).moveInto(subject.code));

  progress.stage("measuring the baseline");
  CT_CHECK(buildBaseline(subject.project, subject.profile, subject.code, builds, deadline)
               .moveInto(subject.baseline));
  CT_CHECK(runner.calibrate(subject.baseline.files, options.budgetSeconds / 3)
               .moveInto(session->calibration));
  subject.groups =
      findMergeGroups(subject.project, subject.profile, subject.code, subject.baseline, builds);
  subject.code.canMerge = !subject.groups.empty();
  subject.code.mergesSeveral = llvm::any_of(
      subject.groups, [](const MergeGroup &group) { return group.members.size() > 1; });
  CT_CHECK(Machine::create(subject, runner, builds, progress).moveInto(session->machine));
  return std::move(session);
}

std::string cpuName() {
  return llvm::sys::getHostCPUName().str();
}

} // namespace ct
