#pragma once

#include "driver/sandbox/workload.h"

#include <optional>

namespace ct {

/// Why a candidate is out. A result, not an error.
struct Refusal {
  enum Kind {
    BuildFailed,
    Crashed,
    TooSlow,
    OutOfMemory,
    WrongOutput,
    CheckFailed,
    NotLoaded,
    SlowsAWorkload
  };
  Kind kind;
  std::string detail;
};

/// `wrong-output` and so on.
llvm::StringRef nameOf(Refusal::Kind kind);

/// How runs may be timed at once. Those on one core take turns every few milliseconds, so they meet
/// the same noise, and their CPU times compare far more sharply than those of runs in a row.
struct Sharing {
  size_t cores = 0; ///< None: each run needs the machine to itself.
  size_t runsPerCore = 0;

  explicit operator bool() const { return cores > 0; }
};

struct Measurement {
  double score = 0;      ///< What is minimised: the metric if there is one, else seconds.
  Seconds wallSeconds{}; ///< Of the workload alone.
  std::optional<Refusal> refusal;
  std::vector<double> parts; ///< Each workload's score, if there are several.
};

} // namespace ct
