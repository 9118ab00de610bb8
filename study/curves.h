#pragma once

#include "study/trace.h"

namespace ct {

/// Gain against evaluations and against seconds, as Markdown and as two plots in `plots`. Random
/// and predicted searches are replayed on each table; the others are read from `NAME.traces`
/// beside it.
llvm::Expected<std::string> compareSearches(llvm::ArrayRef<std::string> tables, const Path &plots);

} // namespace ct
