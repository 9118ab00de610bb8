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
};

} // namespace ct
