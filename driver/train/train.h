#pragma once

#include "driver/executor/executor.h"
#include "kb/base.h"

namespace ct {

struct TrainOptions {
  Path corpus; ///< Each C or C++ file in it is a program that runs with no arguments.
  Path output;
  Seconds budget = 60s;  ///< For each program.
  size_t candidates = 0; ///< The fewest to run for a program, even if the budget is spent.
  std::string space = "full";
  uint64_t seed = 1;
  std::string command; ///< As the user typed it, for the record.
};

/// Searches each program at -O3 and adds its confirmed sequences to the base in `output`; then
/// measures each with the others' best. The base is saved after each step, and what it already has
/// is skipped, so training resumes.
llvm::Expected<KnowledgeBase> train(const TrainOptions &options, Executor &executor);

/// One program's search, or its reactions.
llvm::Expected<llvm::json::Value> performTrainingTask(const Task &task);

} // namespace ct
