#pragma once

#include "driver/results/hot_sites.h"
#include "driver/results/inheritance.h"
#include "driver/search/verdict.h"

#include <set>

namespace ct {

/// A program's side of the cache: what it holds for the hot units, and the writing of a verdict.
class CacheUpdater {
public:
  static llvm::Expected<CacheUpdater> open(const ProfiledProgram &program);

  const Inheritance &inheritance(HotUnitId hot) const { return units[hot]; }
  /// The cached recipes under today's names, all of them; and those for a link that cannot merge.
  Candidate inherited() const;
  Candidate inheritedFallback() const;
  /// Likewise, as far as they ran and can be measured here.
  const Candidate &oldWinner() const { return old; }
  /// Whether the build applies a hot unit's own tuning, as verified or carried over.
  bool isInForce(HotUnitId hot) const;
  bool hasUnverifiedTuning() const;
  /// The share of the cost in functions that also ran when the cached recipes were found.
  double knownShare() const;
  /// What the old winner was confirmed at.
  double oldSpeedup() const;

  /// Caches an accepted winner in place of the old one. Otherwise tunings that are in force stay,
  /// unless `oldWinnerHarms`. Returns the units that the next build must compile.
  llvm::Expected<std::set<UnitId>> write(const Verdict &verdict, bool oldWinnerHarms,
                                         const HotSites &sites) const;

  using Changes = std::map<HotUnitId, std::optional<Tuning>>;
  /// Caches these, and removes the old winner's tunings of sources that are gone. A new winner also
  /// ends the mergings that it was measured without. Returns `rebuilt`, and the other units that
  /// this changes.
  llvm::Expected<std::set<UnitId>> commit(const Changes &changes, std::set<UnitId> rebuilt,
                                          bool isNewWinner) const;
  /// With no choices or figures yet.
  Tuning emptyTuningOf(HotUnitId hot) const;

  const Cache &cacheOf(HotUnitId hot) const { return *units[hot].lookup.cache; }

private:
  CacheUpdater(const ProfiledProgram &program, IdVector<HotUnitId, Inheritance> units)
      : program(program), units(std::move(units)) {}

  std::optional<Tuning> tuningFor(HotUnitId hot, const Verdict &verdict,
                                  const HotSites &sites) const;
  using Edits = std::map<Path, CacheEdit>;
  llvm::Error dropMemberships(const Changes &changes, bool ofAllImages, Edits &edits,
                              std::set<UnitId> &changed) const;
  llvm::Error dropVanished(const Cache &cache, CacheEdit &edit) const;

  const ProfiledProgram &program;
  IdVector<HotUnitId, Inheritance> units;
  Candidate old;
};

/// Rounded, so that it prints short.
Figure figureOf(const std::string &label, const Estimate &estimate);

} // namespace ct
