#pragma once

#include <clang/Options/Options.h>

namespace ct {

/// Clang's table of driver options, compiled in so that the wrapper need not load its libraries.
const llvm::opt::OptTable &clangOptions();

} // namespace ct
