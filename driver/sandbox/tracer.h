#pragma once

#include "driver/sandbox/interceptor.h"

namespace ct {

struct RunLimits {
  static constexpr uint64_t none = UINT64_MAX;
  Seconds seconds{};
  uint64_t memoryBytes = none; ///< Resident, summed over the processes.
  uint64_t fileBytes = none;   ///< Of any one file or stream.
  /// How many runs share its core. With more than one, `seconds` are of CPU time.
  size_t sharers = 1;
};

struct TracedRun {
  enum Ending { Exited, Signalled, NotStarted, TimedOut, OutOfMemory, OutputTooLarge, GivenUp };
  Ending ending = Exited;
  int status = 0;
  int signal = 0; ///< What killed the first process, or else what crashed another.
  /// From the first process's exec to its exit, as they would be without us.
  Seconds seconds{}, cpuSeconds{};
  Seconds tracingSeconds{}; ///< What we added to that.
  bool startedThreads = false;
  uint64_t peakMemoryBytes = 0;

  bool succeeded() const { return ending == Exited && status == 0; }
};

/// Runs a command and all that it starts under ptrace, in a process group of its own. A seccomp
/// filter picks the few system calls that stop for the interceptor. No process outlives the call,
/// nor us if we are killed. An interrupt is an error. The command gets each key of `descriptors` as
/// a copy of its value.
llvm::Expected<TracedRun> trace(const Command &command, Interceptor &interceptor,
                                const RunLimits &limits,
                                const std::map<int, int> &descriptors = {});

} // namespace ct
