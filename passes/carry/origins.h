#pragma once

#include "passes/recipe/request.h"

namespace llvm {
class Module;
}

namespace ct {

/// What a function was when it was tuned.
struct Ancestor {
  size_t tuning = 0; ///< Into Carry::tunings.
  std::string name;
};

/// By today's names.
using Lineage = std::map<std::string, Ancestor>;

/// Finds the functions of a module fresh from the front end in the earlier tunings: by name, or by
/// shape if they were renamed or came from another unit.
Lineage findOrigins(llvm::Module &module, const Carry &carry);

} // namespace ct
