#pragma once

#include "driver/measure/workload.h"

namespace ct {

/// A distinct build of the user's program. Candidates with identical code share one.
using BuildId = int;
inline constexpr BuildId baselineBuild = 0;

/// Runs builds and tells the time: the machine, or a simulation of it.
class Track {
public:
  virtual ~Track() = default;
  virtual llvm::Expected<Measurement> run(BuildId build, double secondsLimit) = 0;
  virtual double now() const = 0;
  /// If so, each run was paired with the baseline elsewhere, and its score is a ratio to that.
  virtual bool givesRatios() const { return false; }
  /// What it takes to get runs at all, on top of their own time.
  virtual double waitSeconds() const { return 0; }
};

} // namespace ct
