#pragma once

#include "passes/recipe/request.h"

#include <set>

namespace llvm {
class Module;
}

namespace ct {

/// Earlier tunings, in terms of today's code.
struct Carried {
  size_t origin = 0; ///< The one of Carry::tunings that gave the choices for the whole unit.
  /// It has every choice whose site is still there, also those that need verified code.
  BoundRecipe bound;
  std::optional<Recipe> merged;
  std::set<std::string> verified; ///< The functions whose own code is as it was.
  int64_t verifiedTime = 0;       ///< These two are as in Reply.
  std::vector<std::string> edited;
};

/// For a module fresh from the front end, which stays as it is. Nothing if nothing carries over.
std::optional<Carried> carryOver(llvm::Module &module, const Carry &carry);

} // namespace ct
