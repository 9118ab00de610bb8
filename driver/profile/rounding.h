#pragma once

#include "driver/replay/project.h"

namespace llvm {
class Module;
}

namespace ct {

/// What it takes for a recipe to keep a unit's floating-point results. See passes/ir/arithmetic.h.
enum class Rounding {
  Fixed,    ///< Nothing: no operation leaves the compiler a choice.
  Pinnable, ///< Pinning, which was seen to change nothing in clang's own build.
  Fragile,  ///< Clang's own pipeline until inlining is over, and so no merging.
};

/// `module` is the unit's from the front end, and `digest` that of its code. The names of scratch
/// files begin with `scratch`.
llvm::Expected<Rounding> roundingOf(const Unit &unit, llvm::Module &module,
                                    const std::string &digest, const Path &scratch,
                                    Deadline deadline);

} // namespace ct
