#include "driver/measure/runner.h"

#include "driver/measure/heats.h"
#include "driver/measure/launcher.h"
#include "driver/measure/metric_watch.h"
#include "driver/oracle/expected_output.h"
#include "driver/oracle/input_watch.h"

namespace ct {
namespace {

constexpr int calibrationRuns = 3;
/// A candidate may use this multiple of the baseline's memory and file size, plus the slack.
constexpr uint64_t allowance = 4;
constexpr uint64_t memorySlackBytes = uint64_t{256} << 20, fileSlackBytes = uint64_t{16} << 20;
/// How often we run the baseline in vain to see whether a mismatch was a clock.
constexpr size_t fruitlessRerunLimit = 8;

Refusal refusalFor(const char *name, const Step &step) {
  Refusal::Kind kind = Refusal::WrongOutput;
  if (step.run.ending == TracedRun::TimedOut)
    kind = Refusal::TooSlow;
  else if (step.run.ending == TracedRun::OutOfMemory)
    kind = Refusal::OutOfMemory;
  else if (step.run.ending == TracedRun::NotStarted || step.run.signal)
    kind = Refusal::Crashed;
  return {kind, name + (" " + step.describeFailure())};
}

bool endedAs(const Launch &launch, TracedRun::Ending ending) {
  return (launch.workload ? launch.workload : launch.prepare)->run.ending == ending;
}

class TracingRunner final : public Runner {
public:
  TracingRunner(Workload workload, std::unique_ptr<Launcher> launcher)
      : workload(std::move(workload)), launcher(std::move(launcher)) {}

  llvm::Expected<Discovery> discover(Seconds timeLimit) override {
    CT_TRY(launch, launcher->launch({}, Launcher::Discover, {timeLimit}));
    CT_CHECK(requireSuccess(launch));
    const TracedRun &run = launch.workload->run;
    // What was copied is read again, to be compared.
    const Seconds extra =
        launcher->writesFiles() ? run.tracingSeconds + launch.copying.seconds : 0s;
    return Discovery{launch.workload->discovered, run.seconds, extra,
                     4 * launch.copying.seconds > extra ? launch.copying.largest : ""};
  }

  llvm::Error sample(Samples &samples, Seconds timeLimit) override {
    CT_TRY(launch, launcher->launch({}, Launcher::Sample, {timeLimit}));
    for (const auto &[file, offsets] : launch.workload ? launch.workload->samples : Samples())
      for (const auto &[offset, count] : offsets)
        samples[file][offset] += count;
    return llvm::Error::success();
  }

  llvm::Expected<bool> runUnjudged(const Substitutions &files, Seconds timeLimit) override {
    CT_TRY(launch, launcher->launch(files, Launcher::RunOnly, {timeLimit}));
    if (endedAs(launch, TracedRun::TimedOut))
      return false;
    if (!launch.workload || launch.workload->run.succeeded() ||
        endedAs(launch, TracedRun::NotStarted))
      CT_CHECK(requireSuccess(launch));
    return true;
  }

  llvm::Expected<std::vector<Measurement>> calibrate(const Substitutions &files,
                                                     Seconds timeLimit) override {
    baseline = files;
    baselineSecondsLimit = timeLimit;
    expected.reset();
    memoryBytes = fileBytes = 0;
    metrics = {};
    std::vector<Measurement> measurements;
    std::vector<Step> steps;
    for (int run = 1; run <= calibrationRuns; ++run) {
      const bool checks = run == calibrationRuns && !workload.check.empty();
      const Instant start = currentTime();
      CT_TRY(launch, launchBaseline(run == 1 ? Launcher::ReadOutputAndInputs
                                    : checks ? Launcher::ReadOutputAndCheck
                                             : Launcher::ReadOutput,
                                    timeLimit));
      if (run == 1)
        inputs = InputWatch(launch.inputs);
      CT_CHECK(learnFrom(launch));
      steps.push_back(*launch.workload);
      measurements.push_back(measurementOf(launch));
      if (!checks)
        continue;
      secondsOfCheck = currentTime() - start;
      if (!launch.check->run.succeeded())
        return fail("--check fails on the untuned program: it {}; make it pass first",
                    launch.check->describeFailure());
    }
    CT_CHECK(expected->requireEvidence());
    allowedSharing = workload.metric.empty() ? sharingFor(steps) : Sharing();
    return measurements;
  }

  llvm::Expected<Measurement> measure(const Substitutions &files, Seconds timeLimit) override {
    CT_CHECK(requireCalibration());
    CT_TRY(launch, files == baseline ? launchBaseline(Launcher::ReadOutput, timeLimit)
                                     : launchCandidate(files, Launcher::ReadOutput, timeLimit));
    CT_TRY(measurement, assess(launch, files));
    if (!workload.metric.empty() && !measurement.refusal)
      metrics.add(files, measurement.score, measurement.wallSeconds);
    if (metrics.runsAgainstTime())
      return fail("--metric '{}' is higher when the workload takes less time, but lower counts as "
                  "better; give it a time, or leave it out",
                  workload.metric);
    return measurement;
  }

  Sharing sharing() const override { return allowedSharing; }

  llvm::Expected<std::vector<Measurement>> measureTogether(const std::vector<Entrant> &entrants,
                                                           size_t runsPerCore) override {
    CT_CHECK(requireCalibration());
    CT_TRY(launches, launchHeats(entrants.size(), runsPerCore,
                                 [&](size_t index, const std::function<void()> &whenPrepared) {
                                   const Entrant &entrant = entrants[index];
                                   return launcher->launch(
                                       entrant.files, Launcher::ReadOutput,
                                       {entrant.timeLimit, memoryBytes, fileBytes, runsPerCore},
                                       whenPrepared);
                                 }));
    std::vector<Measurement> measurements;
    for (auto [entrant, launch] : llvm::zip(entrants, launches)) {
      CT_TRY(disturbed, wasDisturbed(entrant, launch));
      if (disturbed)
        return measureInTurn(entrants);
      CT_TRY(measurement, assess(launch, entrant.files));
      if (!measurement.refusal)
        measurement = {launch.workload->run.cpuSeconds.count(), launch.workload->run.cpuSeconds};
      measurements.push_back(std::move(measurement));
    }
    hasShared = true;
    return measurements;
  }

  llvm::Expected<std::optional<Refusal>> check(const Substitutions &files,
                                               Seconds timeLimit) override {
    if (workload.check.empty())
      return std::nullopt;
    CT_CHECK(requireCalibration());
    CT_TRY(launch, launchCandidate(files, Launcher::ReadOutputAndCheck, timeLimit));
    if (launch.check && !launch.check->run.succeeded())
      return Refusal{Refusal::CheckFailed, "--check " + launch.check->describeFailure()};
    return judge(launch, files);
  }

  Seconds checkSeconds() const override { return secondsOfCheck; }

  std::vector<std::string> masks() const override {
    return expected ? expected->describeMasks() : std::vector<std::string>();
  }

private:
  llvm::Error requireCalibration() const {
    return expected ? llvm::Error::success() : fail("the baseline has not been calibrated");
  }

  /// Whether a run went wrong beside others, but goes right alone. Once a heat has gone well, a
  /// candidate that fails in one is at fault itself.
  llvm::Expected<bool> wasDisturbed(const Entrant &entrant, const Launch &launch) {
    const bool ranWell = launch.workload && launch.workload->run.succeeded();
    if ((hasShared && entrant.files != baseline) || endedAs(launch, TracedRun::TimedOut) ||
        (ranWell && expected->wouldLearn(launch.output.outputs)))
      return false;
    CT_TRY(alone, measure(entrant.files, entrant.timeLimit));
    return !alone.refusal;
  }

  llvm::Expected<std::vector<Measurement>> measureInTurn(const std::vector<Entrant> &entrants) {
    allowedSharing = {};
    std::vector<Measurement> measurements;
    for (const Entrant &entrant : entrants)
      CT_CHECK(measure(entrant.files, entrant.timeLimit).moveInto(measurements.emplace_back()));
    return measurements;
  }

  /// For runs whose failure cannot be a candidate's fault.
  llvm::Error requireSuccess(const Launch &launch) const {
    if (!launch.workload)
      return fail("--prepare {}; make it succeed on its own first",
                  launch.prepare->describeFailure());
    const Step &step = *launch.workload;
    const std::string &name = workload.command.front();
    if (step.run.ending == TracedRun::NotStarted)
      return fail("the workload {} {}; build it and make it executable, or correct the command "
                  "after --",
                  name, step.describeFailure());
    if (step.run.ending == TracedRun::TimedOut)
      return fail("the workload {} {}; give it a smaller input, or raise --budget", name,
                  step.describeFailure());
    if (!step.run.succeeded())
      return fail("the workload {} fails: it {}; make it succeed on its own first", name,
                  step.describeFailure());
    if (!step.notLoaded.empty())
      return fail("the workload never loaded {}; name a program or library that it does run with "
                  "--program",
                  step.notLoaded.front().string());
    return llvm::Error::success();
  }

  /// The baseline runs under the candidates' file limit, and raises it: we cannot see the size of
  /// temporary files, and they must not get every candidate refused.
  llvm::Expected<Launch> launchBaseline(Launcher::Mode mode, Seconds seconds) {
    for (;; fileBytes *= allowance) {
      const RunLimits limits{seconds, RunLimits::none, expected ? fileBytes : RunLimits::none};
      CT_TRY(launch, launcher->launch(baseline, mode, limits));
      if (!endedAs(launch, TracedRun::OutputTooLarge) || fileBytes > RunLimits::none / allowance)
        return std::move(launch);
    }
  }

  llvm::Expected<Launch> launchCandidate(const Substitutions &files, Launcher::Mode mode,
                                         Seconds seconds) {
    return launcher->launch(files, mode, {seconds, memoryBytes, fileBytes});
  }

  llvm::Error learnFrom(Launch &launch) {
    const bool isAsBefore =
        expected && launch.workload && !expected->compare(launch.output.outputs);
    CT_CHECK(isAsBefore ? inputs.glance() : inputs.requireUnchanged());
    CT_CHECK(requireSuccess(launch));
    if (lacksMetric(launch))
      return fail("--metric '{}' matches no time above zero in the workload's output; its first "
                  "group must match a number that the workload prints",
                  workload.metric);
    for (const std::optional<Step> *step : {&launch.prepare, &launch.workload})
      if (*step)
        memoryBytes =
            std::max(memoryBytes, allowance * (*step)->run.peakMemoryBytes + memorySlackBytes);
    for (const Output &output : launch.output.outputs) {
      if (output.kind == Output::Missing)
        return fail("--output {} is not a file after the run; name one that the workload writes",
                    output.name);
      fileBytes = std::max(fileBytes, allowance * (output.start + output.size) + fileSlackBytes);
    }
    if (expected)
      return expected->learn(launch.output.outputs);
    expected.emplace(std::move(launch.output.outputs), workload);
    return llvm::Error::success();
  }

  bool lacksMetric(const Launch &launch) const {
    return !workload.metric.empty() && launch.output.metric.value_or(0) <= 0;
  }

  static Measurement measurementOf(const Launch &launch, std::optional<Refusal> refusal = {}) {
    const Seconds seconds = launch.workload ? launch.workload->run.seconds : 0s;
    return {launch.output.metric.value_or(seconds.count()), seconds, std::move(refusal)};
  }

  llvm::Expected<Measurement> assess(Launch &launch, const Substitutions &files) {
    if (files != baseline) {
      CT_TRY(refusal, judge(launch, files));
      CT_CHECK(refusal ? inputs.requireUnchanged() : inputs.glance());
      return measurementOf(launch, refusal);
    }
    // A busy machine or the end of the budget is no fault of the workload.
    if (launch.workload && endedAs(launch, TracedRun::TimedOut))
      return measurementOf(launch, refusalFor("the baseline", *launch.workload));
    CT_CHECK(learnFrom(launch));
    CT_CHECK(expected->requireEvidence());
    return measurementOf(launch);
  }

  llvm::Expected<std::optional<Refusal>> judge(const Launch &launch, const Substitutions &files) {
    if (!launch.workload) {
      if (launch.prepare->notLoaded.size() == files.size())
        return requireSuccess(launch);
      return refusalFor("--prepare", *launch.prepare);
    }
    const Step &step = *launch.workload;
    if (!step.run.succeeded())
      return refusalFor("the workload", step);
    if (!step.notLoaded.empty())
      return Refusal{Refusal::NotLoaded,
                     "the workload never loaded " + step.notLoaded.front().string()};
    CT_TRY(mismatch, compare(launch.output.outputs));
    if (mismatch)
      return Refusal{Refusal::WrongOutput, mismatch->detail};
    if (lacksMetric(launch))
      return Refusal{Refusal::WrongOutput, "--metric matched no time above zero"};
    return std::nullopt;
  }

  /// A date that held still during calibration may have moved on; the baseline then shows it too.
  llvm::Expected<std::optional<Mismatch>> compare(const std::vector<Output> &outputs) {
    const std::optional<Mismatch> first = expected->compare(outputs);
    if (!first || first->clockSuspect.empty() || notClocks.contains(first->clockSuspect) ||
        notClocks.size() >= fruitlessRerunLimit)
      return first;
    CT_CHECK(measure(baseline, baselineSecondsLimit).takeError());
    std::optional<Mismatch> second = expected->compare(outputs);
    if (second)
      notClocks.insert(second->clockSuspect);
    return second;
  }

  Workload workload;
  std::unique_ptr<Launcher> launcher;
  Substitutions baseline;
  std::optional<ExpectedOutput> expected;
  uint64_t memoryBytes = 0, fileBytes = 0;
  Seconds baselineSecondsLimit{}, secondsOfCheck{};
  std::set<std::string> notClocks;
  InputWatch inputs;
  MetricWatch metrics;
  Sharing allowedSharing;
  bool hasShared = false;
};

} // namespace

llvm::Expected<std::unique_ptr<Runner>> Runner::create(Workload workload, const Path &scratch) {
  CT_TRY(launcher, Launcher::create(workload, scratch));
  return std::make_unique<TracingRunner>(std::move(workload), std::move(launcher));
}

} // namespace ct
