#pragma once

#include "kb/base.h"

namespace ct {

struct TrainOptions {
  Path corpus; ///< Each C or C++ file in it is a program that runs with no arguments.
  Path output;
  double budgetSeconds = 60; ///< For each program.
  uint64_t seed = 1;
  std::string command; ///< As the user typed it, for the record.
};

/// Searches each program at -O3 and adds its confirmed sequences to the base in `output`, which
/// is saved after each. Programs that the base already has are skipped, so training resumes.
llvm::Expected<KnowledgeBase> train(const TrainOptions &options);

} // namespace ct
