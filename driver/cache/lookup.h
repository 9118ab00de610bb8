#pragma once

#include "driver/cache/cache.h"
#include "driver/project/record.h"
#include "passes/recipe/request.h"

namespace ct {

/// What the cache has for a source in a compiler call, as far as can be told without compiling.
struct Lookup {
  std::optional<Cache> cache;
  /// The tunings that apply if the code has their digest.
  std::vector<Tuning> eligible;
  /// The source's newest tuning, eligible or not; that of the nearest variant if there are several.
  std::optional<Tuning> own;
  bool carriesOwn = false; ///< Its flags differ only in what leaves a tuning alone.
  /// If the source is new or changed: the tunings of other changed sources, whose code it may hold.
  std::vector<Tuning> donors;
  bool isNew = false;
  /// What differs from `own` if no digest fits.
  Outcome otherwise = Outcome::Plain;
  std::string problem; ///< Why the cache could not be used.

  bool offersAny() const { return !eligible.empty() || carriesOwn || !donors.empty(); }
  /// For the plugin, and the tuning behind each of its `tunings`.
  Carry carry() const;
  const Tuning &carriedTuning(size_t index) const;

  /// Changes whenever the source's tunings would give it other code. Empty if none can apply.
  std::string stamp() const;
};

Lookup lookUp(const CompilerCall &call, const Path &source, const Path &workingDirectory);

/// The tunings, of any variant, from which code may have moved to this source.
std::vector<Tuning> donorsFor(const Cache &cache, const Path &source, bool *isNew = nullptr);

} // namespace ct
