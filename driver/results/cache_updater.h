#pragma once

#include "driver/cache/lookup.h"
#include "driver/evaluate/compile_job.h"
#include "driver/results/hot_sites.h"
#include "driver/search/verdict.h"

#include <set>

namespace ct {

/// A program's side of the cache: what it holds for the hot units, and the writing of a verdict.
class CacheUpdater {
public:
  /// Fails if a cache cannot be read, so that no search is wasted and nothing in it is lost.
  static llvm::Expected<CacheUpdater> open(const ProfiledProgram &program);

  /// The cached recipes, fresh or stale, as far as they fit today's code.
  const Candidate &oldWinner() const { return old; }
  /// Whether a hot unit has a tuning that applies to its code.
  bool isInForce(HotUnitId hot) const;
  bool hasStaleTuning() const;
  /// The share of the cost in functions that also ran when the cached recipes were found.
  double knownShare() const;
  /// What the old winner was confirmed at.
  double oldSpeedup() const { return speedup; }

  /// Caches an accepted winner in place of the old one. Otherwise stale tunings go, and those in
  /// force stay unless `oldWinnerHarms`. Returns the units that the next build must compile.
  llvm::Expected<std::set<UnitId>> write(const Verdict &verdict, bool oldWinnerHarms,
                                         Deadline deadline) const;

  const Cache &cacheOf(HotUnitId hot) const { return *lookups[hot].cache; }

private:
  explicit CacheUpdater(const ProfiledProgram &program)
      : program(program), old(program.code.units.size()) {}

  std::optional<Tuning> tuningFor(HotUnitId hot, const Verdict &verdict,
                                  const HotSites &sites) const;
  using Edits = std::map<Path, CacheEdit>;
  using Changes = std::map<HotUnitId, std::optional<Tuning>>;
  llvm::Error dropMemberships(const Changes &changes, bool ofAllImages, Edits &edits,
                              std::set<UnitId> &changed) const;

  const ProfiledProgram &program;
  IdVector<HotUnitId, Lookup> lookups;
  Candidate old;
  double speedup = 1;
};

/// Rounded, so that it prints short.
Figure figureOf(const std::string &label, const Estimate &estimate);

} // namespace ct
