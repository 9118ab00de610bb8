#pragma once

#include "driver/results/cache_updater.h"
#include "support/progress.h"

namespace ct {

struct UnitResult {
  Path source;
  double share = 0;
  Recipe recipe; ///< Its part of the accepted winner.
  bool merged = false;
  bool keptEarlier = false; ///< No winner was accepted, and an earlier tuning stays in force.
  std::optional<Estimate> alone;
};

struct TuneResult {
  bool accepted = false;
  std::optional<Estimate> estimate;                         ///< The finalist's, accepted or not.
  std::vector<std::pair<std::string, Estimate>> byWorkload; ///< If there are several.
  bool interrupted = false; ///< And the winner is what had been confirmed by then.
  size_t evaluations = 0, runs = 0;
  std::map<std::string, size_t> refusals; ///< Candidates, by the name of their refusal.
  std::vector<UnitResult> units;
  std::vector<std::string> similarPrograms, masks;
  bool usedHardwareCounters = false;
  bool needsRebuild = false;
  Path cache;
  Seconds seconds{};
};

std::vector<UnitResult> unitResults(const ProfiledProgram &program, const CacheUpdater &updater,
                                    const Verdict &verdict, bool oldWinnerStays);

/// By the name of their refusal. Says why, once for each kind, since a pattern for --ignore may be
/// all that is missing.
std::map<std::string, size_t> countRefusals(const CandidateSet &tried, Progress &progress);

} // namespace ct
