#pragma once

#include "driver/cache/lookup.h"
#include "driver/evaluate/compile_job.h"

namespace ct {

/// What the cache has for a hot unit, in terms of today's code.
struct Inheritance {
  Lookup lookup;                ///< It always has a cache, if only the place for one.
  std::optional<Tuning> origin; ///< Its own tuning, or the one that its code came from.
  bool isOwn = false;
  bool isVerified = false; ///< The tuning is for exactly this code, these flags and this compiler.
  Recipe recipe;
  std::optional<Recipe> merged;
};

/// Fails if a cache cannot be read or written, so that no search is wasted and nothing is lost.
llvm::Expected<IdVector<HotUnitId, Inheritance>> inheritanceOf(const ProfiledProgram &program);

} // namespace ct
