#pragma once

#include "driver/results/cache_updater.h"
#include "driver/results/history.h"
#include "driver/results/tuning_log.h"

namespace ct {

struct SearchOutcome {
  Verdict verdict; ///< After an interrupt, the last one that was confirmed.
  bool interrupted = false;
  std::vector<Datum> steps; ///< See TuningLog.
};

/// One search, and where it tells how it goes.
struct SearchRun {
  CandidateSet &tried;
  const Schedule &schedule;
  const Budget &budget;
  History &history;
  const std::string &context;
  Progress &progress;
};

/// Races and refines candidates, reduces the leader and confirms it.
llvm::Expected<SearchOutcome> findWinner(const SearchRun &run, llvm::StringRef strategy,
                                         const SearchInputs &inputs, const CacheUpdater &updater);

} // namespace ct
