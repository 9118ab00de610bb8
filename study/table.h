#pragma once

#include "driver/strategy/surrogate.h"
#include "driver/tune/session.h"

namespace ct {

/// Random candidates of one program, measured once so that models can be compared offline.
/// Stored as a document of format 1 with one item.
struct Table {
  struct Row {
    Plan plan;
    CodeFeatures code;
    double first = 1, second = 1; ///< Speedups from two separate sets of pairs.
  };

  HotCode code;          ///< Only the units' shares and the functions' costs.
  std::vector<Row> rows; ///< The baseline, then a row for each distinct build.
  /// Speedups with a few fixed recipes: the signature that the reaction-based predictor takes.
  std::vector<double> reactions;
};

/// Measures up to `options.evaluations` distinct builds within the budget.
llvm::Expected<Table> survey(const TuneOptions &options);

llvm::Expected<Table> readTable(const Path &path);
llvm::Error writeTable(const Path &path, const Table &table);

} // namespace ct
