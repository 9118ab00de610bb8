#pragma once

#include "driver/oracle/output.h"
#include "driver/sandbox/inherited.h"
#include "driver/sandbox/tracer.h"

#include <atomic>

namespace ct {

/// One command of a run: --prepare, the workload or --check.
struct Step {
  TracedRun run;
  RunLimits limits;
  std::string lastWords; ///< If it failed: the last line of its stderr, else of its stdout.
  std::vector<LoadedFile> discovered;
  std::vector<Path> notLoaded;
  Samples samples;
  bool usesSharedThings = false;

  /// How it failed, to follow its name: `exited with status 2: "no such input"`.
  std::string describeFailure() const;
};

/// A step is absent if it was not asked for, or if the one before it failed.
struct Launch {
  std::optional<Step> prepare, workload, check;
  RunOutput output;                   ///< Empty unless it was asked for and the workload succeeded.
  std::map<Path, struct stat> inputs; ///< If they were asked for.
  PrivateFiles::Copying copying;
};

/// Takes a workload through its steps, which share one set of private files. Several launches may
/// go on at once.
class Launcher {
public:
  static llvm::Expected<std::unique_ptr<Launcher>> create(const Workload &workload,
                                                          const Path &scratch);

  enum Mode { Discover, Sample, RunOnly, ReadOutput, ReadOutputAndInputs, ReadOutputAndCheck };
  /// `whenPrepared` is called just before the workload starts, if it comes to that.
  llvm::Expected<Launch> launch(
      const Substitutions &builds, Mode mode, const RunLimits &limits,
      const std::function<void()> &whenPrepared = [] {});
  bool writesFiles() const { return writes; }

private:
  class Attempt;
  Launcher(Workload workload, OutputReader reader, Path scratch)
      : workload(std::move(workload)), reader(std::move(reader)), scratch(std::move(scratch)) {}

  const Workload workload;
  const OutputReader reader;
  const Path scratch;
  const std::vector<int> descriptors = InheritedDescriptors::numbers();
  std::atomic<bool> writes = false;
  std::atomic<Seconds> longestPrepare;
};

} // namespace ct
