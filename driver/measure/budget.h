#pragma once

#include "support/time.h"

namespace ct {

/// The wall time that a tuning may take.
struct Budget {
  Seconds total;
  Instant start = currentTime();

  Deadline end() const { return start + total; }
  Seconds operator*(double share) const { return total * share; }
};

/// The most that each part of a tuning takes of its budget. The search gets what they leave.
namespace shares {

/// One run of the plain program, before we know how long it takes.
inline constexpr double firstRun = 1.0 / 3;
/// Compiling every unit at -O0. Beyond it, the user's build is sampled to choose among them.
inline constexpr double profilingAllUnits = 0.05;
inline constexpr double sampling = 0.02;
inline constexpr double sampledRun = 0.1;
inline constexpr double profiledRun = 0.2;

/// The user's check, if every new leader is to go through it.
inline constexpr double earlyCheck = 0.02;
/// One run, if a leader's gain is to be checked against the baseline now and then.
inline constexpr double auditedRun = 0.005;

/// The least that the candidates which are likely to gain leave for a confirmation.
inline constexpr double afterLikelyCandidates = 0.2;
inline constexpr double reduction = 0.12;
/// A second build that only tests that the compiler repeats itself.
inline constexpr double secondBuild = 0.04;
/// The most for the pairs that confirm a winner, of both kinds together.
inline constexpr double confirmation = 0.3;
/// Confirming a merged winner's recipes without the merging.
inline constexpr double fallback = 0.08;
inline constexpr double timingEachUnit = 0.05;
inline constexpr double weighingParts = 0.04;

/// Finding the source lines for `explain`, and `--apply`.
inline constexpr double afterVerdict = 0.2;
/// Writing the cache and removing the scratch files.
inline constexpr double clearingUp = 0.02;

} // namespace shares
} // namespace ct
