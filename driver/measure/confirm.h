#pragma once

#include "driver/measure/statistics.h"
#include "driver/measure/track.h"

#include <random>

namespace ct {

inline constexpr int minConfirmationPairs = 4;

/// How many pairs it takes to confirm a gain, allowing for its being overrated by the search.
int pairsToConfirm(double gain, double noise);

struct Confirmation {
  Estimate estimate;
  std::optional<Refusal> refusal;

  /// Code that is no faster passes once in 500 times, and a gain under 1% never does.
  bool accepted() const { return !refusal && estimate.pValue < 0.002 && estimate.speedup >= 1.01; }
};

/// Times a build against the baseline on fresh pairs, in random order within each. It stops after
/// `pairs` or at the deadline, and never because of what it has seen, which would bias the result.
llvm::Expected<Confirmation> confirm(Track &track, BuildId build, int pairs, double deadline,
                                     double secondsLimit, std::mt19937_64 &random);

} // namespace ct
