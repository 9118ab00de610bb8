#pragma once

#include "driver/oracle/output.h"
#include "driver/sandbox/tracer.h"

namespace ct {

/// One command of a run: --prepare, the workload or --check.
struct Step {
  TracedRun run;
  RunLimits limits;
  std::string lastWords; ///< If it failed: the last line of its stderr, else of its stdout.
  std::vector<LoadedFile> discovered;
  std::vector<Path> notLoaded;
  Samples samples;

  /// How it failed, to follow its name: `exited with status 2: "no such input"`.
  std::string describeFailure() const;
};

/// A step is absent if it was not asked for, or if the one before it failed.
struct Launch {
  std::optional<Step> prepare, workload, check;
  RunOutput output; ///< Empty unless it was asked for and the workload succeeded.
};

/// Takes a workload through its steps, and then puts the user's files back whatever happened.
class Launcher {
public:
  static llvm::Expected<Launcher> create(const Workload &workload, const Path &scratch);

  enum Mode { Discover, Sample, RunOnly, ReadOutput, ReadOutputAndCheck };
  llvm::Expected<Launch> launch(const Substitutions &files, Mode mode, const RunLimits &limits);
  bool hasWrittenFiles() const { return guard.hasSeenChanges(); }

private:
  Launcher(Workload workload, OutputReader reader, const Path &scratch, TemporaryDirectory folder);
  llvm::Error runSteps(const Substitutions &files, Mode mode, const RunLimits &limits,
                       Launch &launch);
  llvm::Expected<Step> runStep(const Command &command, const Substitutions &files,
                               Interceptor::Purpose purpose, const RunLimits &limits);
  Command commandFor(Arguments arguments, const Path &input = {}) const;

  Workload workload;
  OutputReader reader;
  TemporaryDirectory folder;
  FileGuard guard;
  Seconds longestPrepareSeconds{};
};

} // namespace ct
