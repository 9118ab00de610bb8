#pragma once

#include "support/files.h"

namespace ct {

/// Fails, with the first difference, unless two links of one image show the same to the loader:
/// their exports and versions, the libraries that they need, and the order of their initialisers.
/// C++'s inline functions do not count, since any inlining decides which of them exist. Nor does a
/// C++ unit's initialiser that is gone, as it is once the compiler has worked out its variables.
llvm::Error requireSameSurface(const Path &plain, const Path &tuned);

} // namespace ct
