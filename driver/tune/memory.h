#pragma once

#include "driver/search/verdict.h"
#include "driver/strategy/strategy.h"
#include "driver/tune/history.h"
#include "driver/tune/session.h"

namespace ct {

/// One search's use of the history.
class Memory {
public:
  Memory(History history, const Subject &subject, const TuneOptions &options);

  /// Adds what earlier searches of the same code and workload found.
  llvm::Error recall(Briefing &briefing);
  /// Saves the trials that are new or have changed.
  llvm::Error remember(const Contest &contest);

private:
  History history;
  std::string context;
  std::map<Plan, double> saved;
};

/// Adds a confirmed winner to the user's own knowledge base.
llvm::Error addToLocalBase(const Subject &subject, const ConfirmedPlan &winner, size_t evaluations);

/// Identifies the workloads and the machines that time them.
std::string identityOf(const TuneOptions &options);

/// Identifies the workloads together with the present content of an image.
llvm::Expected<std::string> finishedKey(const Path &image, const std::vector<Workload> &workloads);

} // namespace ct
