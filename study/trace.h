#pragma once

#include "study/table.h"

namespace ct {

/// One search of one program: where it stood after each round.
struct Trace {
  struct Step {
    double evaluations = 0, seconds = 0, runs = 0;
    double speedup = 1; ///< Of its choice so far, on pairs that had no part in choosing.
  };
  std::string strategy;
  std::vector<Step> steps;
};

/// Really searches, with the bundled base, until the evaluations or the budget are spent.
llvm::Expected<Trace> traceSearch(Live &live, const std::string &strategy, size_t evaluations,
                                  uint64_t seed);

/// Random search, and the predictor's with this many evaluations, among the rows of a table. They
/// choose by one set of pairs and are judged by the other.
Trace replayRandom(const Table &table, uint64_t seed);
Trace replayPredictor(const Table &table, size_t evaluations, uint64_t seed);

/// Stored as a document of format 1 with an item for each search. A missing file has none.
llvm::Expected<std::vector<Trace>> readTraces(const Path &path);
llvm::Error addTrace(const Path &path, const Trace &trace);

} // namespace ct
