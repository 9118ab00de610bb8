#pragma once

#include "passes/recipe/request.h"
#include "passes/transforms/pass_runner.h"

namespace ct {

/// What a request has for one module.
struct Selection {
  Reply reply;
  std::optional<BoundRecipe> bound;
  std::string preLinkPath; ///< Empty if the module is not to be merged.
};

/// The module is fresh from the front end, or comes from the thin link. If a tuning carries over to
/// it, its edited functions are marked.
Selection selectRecipe(const Request &request, llvm::Module &module, PassRunner &runner);

} // namespace ct
