#pragma once

#include "driver/cache/cache.h"
#include "driver/project/record.h"

namespace ct {

/// What the cache has for a source in a compiler call, as far as can be told without compiling.
struct Lookup {
  std::optional<Cache> cache;
  /// The tunings that apply if the code has their digest.
  std::vector<Tuning> eligible;
  /// The source's newest tuning, eligible or not; one of the same variant if there is one.
  std::optional<Tuning> own;
  /// The outcome if none applies.
  Outcome otherwise = Outcome::Plain;
  std::string problem; ///< Why the cache could not be used.

  /// Changes whenever the cache would give the source other code. Empty if it offers nothing.
  std::string stamp() const;
};

Lookup lookUp(const CompilerCall &call, const Path &source, const Path &workingDirectory);

/// Why a tuning cannot apply under these flags with today's compiler, if it cannot.
std::optional<Outcome> mismatchOf(const std::string &tunedFlags, const std::string &tunedCompiler,
                                  const std::string &flags);

} // namespace ct
