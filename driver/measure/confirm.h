#pragma once

#include "driver/measure/statistics.h"
#include "driver/measure/timer.h"

#include <random>

namespace ct {

inline constexpr int minConfirmationPairs = 4;

/// How many pairs it takes to confirm a gain, allowing for its being overrated by the search.
int pairsToConfirm(double gain, double noise);

/// The converse: what that many pairs will nearly always confirm.
double smallestGainToConfirm(double noise, int pairs);

/// Whether a difference is both sure and large enough to matter.
bool isSurelySlower(const Estimate &estimate);

struct Confirmation {
  Estimate estimate;
  std::optional<Refusal> refusal;
  std::vector<Estimate> parts; ///< For each workload, if there are several.

  /// By wall time with the machine to itself, if the estimate rests on runs that shared a core.
  std::optional<Estimate> alone;

  /// Code that is no faster passes once in 500 times, and a gain under 1% never does. Noise may
  /// hide a loss on one workload, so none may even seem 2% slower. Nor may
  /// it seem slower at all alone.
  bool accepted() const;
};

/// Times a build against the baseline on fresh pairs: on one core if the timer allows, else in
/// random order. It stops after `pairs` or at the deadline, and never because of what it has seen,
/// which would bias the result. One that is surely slower on one of several workloads is refused.
llvm::Expected<Confirmation> confirm(Timer &timer, BuildId build, int pairs, Deadline deadline,
                                     Seconds timeLimit, std::mt19937_64 &random,
                                     BuildId reference = baselineBuild);

/// Likewise. If the pairs shared a core and show a gain, up to `pairsAlone` more are run as the
/// user would, and the estimate weighs both kinds.
llvm::Expected<Confirmation> confirmAlsoAlone(Timer &timer, BuildId build, int pairs,
                                              int pairsAlone, Deadline deadline, Seconds timeLimit,
                                              std::mt19937_64 &random);

} // namespace ct
