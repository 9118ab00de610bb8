#pragma once

#include <clang/Options/Options.h>

namespace ct {

/// Clang's driver options, compiled in so that the wrapper need not load clang's libraries.
const llvm::opt::OptTable &clangOptions();

} // namespace ct
