#pragma once

#include "study/table.h"

namespace ct {

/// Section 6 of Dubach et al., as Markdown: how well each model predicts the rest of a table from
/// a sample of its rows, over 50 samplings. The correlations are also plotted in `plot`.
llvm::Expected<std::string> comparePredictors(llvm::ArrayRef<std::string> tables, const Path &plot);

} // namespace ct
