#pragma once

#include "driver/evaluate/local_evaluator.h"

namespace ct {

/// The stages up to the search: finds the program, profiles it and calibrates its baseline.
llvm::Expected<std::unique_ptr<LocalEvaluator>> prepareProgram(const Target &target,
                                                               const RecordStore &records,
                                                               const Budget &budget,
                                                               Progress &progress);

/// Likewise, once it has been found.
llvm::Expected<std::unique_ptr<LocalEvaluator>> prepareProgram(DiscoveredProgram found,
                                                               const SourceFilter &filter,
                                                               const Budget &budget,
                                                               Progress &progress);

/// The same for one source, which is built at -O3 in `folder` with records of its own and no cache.
llvm::Expected<std::unique_ptr<LocalEvaluator>>
prepareSource(const Path &source, const Path &folder, const Budget &budget, Progress &progress);

} // namespace ct
