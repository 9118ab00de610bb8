#pragma once

#include "driver/replay/project.h"

namespace ct {

/// What it takes for a recipe to keep a unit's floating-point results. See passes/ir/arithmetic.h.
enum class Rounding {
  Fixed,    ///< Nothing: no operation leaves the compiler a choice.
  Pinnable, ///< Pinning, which was seen to change nothing in clang's own build.
  Fragile,  ///< Clang's own pipeline until inlining is over, and so no merging.
};

/// `bitcode` is the unit's from the front end, and `digest` that of its code.
llvm::Expected<Rounding> roundingOf(const Unit &unit, const Path &bitcode,
                                    const std::string &digest, const Path &scratch,
                                    Deadline deadline);

} // namespace ct
