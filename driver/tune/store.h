#pragma once

#include "driver/cache/lookup.h"
#include "driver/search/verdict.h"
#include "driver/tune/builder.h"

#include <set>

namespace ct {

/// A subject's side of the cache: what it holds for the hot units, and the writing of a verdict.
class Store {
public:
  /// Fails if a cache cannot be read, so that no search is wasted and nothing in it is lost.
  static llvm::Expected<Store> open(const Subject &subject);

  /// The cached recipes, fresh or stale, as far as they fit today's code.
  const Plan &oldWinner() const { return old; }
  /// Whether a hot unit has a tuning that applies to its code.
  bool isInForce(size_t hot) const;
  bool hasStaleTuning() const;
  /// The share of the cost in functions that also ran when the cached recipes were found.
  double knownShare() const;
  /// What the old winner was confirmed at.
  double oldSpeedup() const { return speedup; }

  /// Caches an accepted winner in place of the old one. Otherwise stale tunings go, and those in
  /// force stay unless `oldWinnerHarms`. Returns the units that the next build must compile.
  llvm::Expected<std::set<size_t>> write(const Verdict &verdict, bool oldWinnerHarms,
                                         double deadline) const;

  const Cache &cacheOf(size_t hot) const { return *lookups[hot].cache; }

private:
  explicit Store(const Subject &subject) : subject(subject), old(subject.code.units.size()) {}
  const Unit &unitOf(size_t hot) const;
  using Sites = std::vector<std::vector<Explanation::Function>>;
  std::optional<Tuning> tuningFor(size_t hot, const Verdict &verdict, const Sites &sites) const;
  LinkTuning linkTuningFor(const MergeGroup &group, const Verdict &verdict,
                           const Sites &sites) const;
  using Edits = std::map<Path, CacheEdit>;
  llvm::Error dropLinkTunings(bool ofAllImages, Edits &edits, std::set<size_t> &changed) const;
  llvm::Error readOldLink(const MergeGroup &group);

  const Subject &subject;
  std::vector<Lookup> lookups; ///< For each hot unit.
  Plan old;
  double speedup = 1;
};

/// Rounded, so that it prints short.
Figure figureOf(const std::string &label, const Estimate &estimate);

} // namespace ct
