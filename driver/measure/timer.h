#pragma once

#include "driver/measure/measurement.h"

namespace ct {

/// A distinct build of the user's program. Candidates with identical code share one.
using BuildId = int;
inline constexpr BuildId baselineBuild = 0;

/// Runs builds and tells the time: the machine, or a simulation of it.
class Timer {
public:
  virtual ~Timer() = default;
  virtual llvm::Expected<Measurement> run(BuildId build, Seconds timeLimit) = 0;
  virtual Instant now() const = 0;

  struct Entrant {
    BuildId build;
    Seconds timeLimit;
  };
  virtual Sharing sharing() const { return {}; }
  /// Only as far as `sharing` allows. See Runner::measureTogether.
  virtual llvm::Expected<std::vector<Measurement>>
  runTogether(const std::vector<Entrant> & /*entrants*/, size_t /*runsPerCore*/) {
    return fail("these runs cannot share a core");
  }

  /// If so, each run was paired with the baseline elsewhere, and its score is a ratio to that.
  virtual bool givesRatios() const { return false; }
  /// What it takes to get runs at all, on top of their own time.
  virtual Seconds waitSeconds() const { return 0s; }
};

} // namespace ct
