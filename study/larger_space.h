#pragma once

#include "study/table.h"

namespace ct {

/// Section 7 of Dubach et al., as Markdown: the predictor learns from 64 candidates of one or two
/// choices, and ranks up to 500 longer ones. Tells what the first few in its order gain.
llvm::Expected<std::string> rankLargerSpace(llvm::ArrayRef<std::string> tables);

} // namespace ct
