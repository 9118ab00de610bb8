// Tables 4 and 5 of Xavier and da Silva.
#pragma once

#include "study/live.h"

namespace ct {

/// Measures a program's row and writes it to `file`, which names the program. OT.15, OT.35 and
/// Best10 always run to their end; BestAll gets what is left of the budget.
llvm::Error measureColumns(Live &live, const Path &file);

/// Those rows as Markdown, with API, APIE and NBI.
llvm::Expected<std::string> tabulateColumns(llvm::ArrayRef<std::string> files);

} // namespace ct
