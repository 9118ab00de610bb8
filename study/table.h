#pragma once

#include "driver/search/strategies/surrogate.h"
#include "study/live.h"

namespace ct {

/// Random candidates of one program, measured once so that models can be compared offline.
/// Stored as a document of format 1 with one item.
struct Table {
  struct Row {
    Candidate candidate;
    CodeFeatures code;
    double first = 1, second = 1; ///< Speedups from two separate sets of pairs.
  };

  HotCode code;          ///< Only the units' shares and the functions' costs.
  std::vector<Row> rows; ///< The baseline, then a row for each distinct build.
  /// Speedups with a few fixed recipes: the signature that the reaction-based predictor takes.
  std::vector<double> reactions;
  /// Seconds for each row, with the work on the duplicates and failures that came before it.
  double toBuild = 0, toEstimate = 0, toRun = 0;
};

/// Measures up to this many distinct builds within the budget.
llvm::Expected<Table> survey(Live &live, size_t candidates);

llvm::Expected<Table> readTable(const Path &path);
llvm::Error writeTable(const Path &path, const Table &table);

} // namespace ct
