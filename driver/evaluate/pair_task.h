#pragma once

#include "driver/executor/executor.h"
#include "driver/measure/measurement.h"

namespace ct {

/// Times a candidate against the baseline on one machine.
struct PairTask {
  std::vector<Workload> workloads;
  Substitutions baseline, candidate;
  int64_t pairs = 0;
  int64_t serial = 0; ///< Tells apart the tasks of one candidate.

  Task toTask() const;
};

struct PairResult {
  /// For each pair, the candidate's scores divided by the baseline's. A refusal comes last.
  std::vector<Measurement> ratios;
  std::string cpu;

  static llvm::Expected<PairResult> from(const llvm::json::Value &result);
};

llvm::Expected<llvm::json::Value> performPairTask(const Task &task);

} // namespace ct
