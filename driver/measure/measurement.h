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

struct Measurement {
  double score = 0;      ///< What is minimised: the metric if there is one, else wall seconds.
  Seconds wallSeconds{}; ///< Of the workload alone.
  std::optional<Refusal> refusal;
  std::vector<double> parts; ///< Each workload's score, if there are several.
};

} // namespace ct
