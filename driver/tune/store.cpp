#include "driver/tune/store.h"

#include <llvm/ADT/Sequence.h>

namespace ct {
namespace {

llvm::Error brokenCache(const std::string &problem) {
  return fail("{0}; mend or remove that file, or run `clang-tune clean`", problem);
}

} // namespace

const Unit &Store::unitOf(size_t hot) const {
  return subject.project.units[subject.code.units[hot].unit];
}

llvm::Expected<Store> Store::open(const Subject &subject) {
  Store store(subject);
  std::vector<Path> sources;
  sources.reserve(subject.code.units.size());
  for (size_t hot = 0; hot < subject.code.units.size(); ++hot)
    sources.push_back(store.unitOf(hot).source);
  for (const auto &[hot, source] : llvm::enumerate(sources)) {
    const Unit &unit = store.unitOf(hot);
    Lookup lookup = lookUp(unit.call, source, unit.record.directory);
    if (lookup.cache && !lookup.problem.empty())
      return brokenCache(lookup.problem);
    if (!lookup.cache)
      lookup.cache = Cache::placeFor(source, sources);
    if (const Path &folder = lookup.cache->directory(); !lookup.cache->isUsable())
      return fail("cannot keep tunings in {0}; set CLANG_TUNE_DIR to a folder of yours",
                  folder.string());
    if (lookup.own) {
      store.old.recipes[hot] =
          restrictTo(lookup.own->offer.recipe, subject.code.units[hot].profile);
      store.speedup = std::max(store.speedup, lookup.own->confirmed.speedup);
    }
    store.lookups.push_back(std::move(lookup));
  }
  for (const MergeGroup &group : subject.groups)
    CT_CHECK(store.readOldLink(group));
  return store;
}

llvm::Error Store::readOldLink(const MergeGroup &group) {
  const Path &image = subject.project.images[group.image].record.output;
  std::optional<LinkTuning> tuning;
  if (llvm::Error error = cacheOf(group.members.front()).linkTuning(image).moveInto(tuning))
    return brokenCache(llvm::toString(std::move(error)));
  if (!tuning)
    return llvm::Error::success();
  old.merged = true;
  speedup = tuning->confirmed.speedup;
  for (const auto &[hot, renamed] : llvm::zip(group.members, group.code.renamed)) {
    Recipe recipe = tuning->offer.recipe;
    for (Choice &choice : recipe)
      for (const auto &[name, mergedName] : renamed)
        if (choice.function == name || choice.function == mergedName)
          choice.function = choice.function == name ? mergedName : name;
    old.recipes[hot] = restrictTo(recipe, subject.code.units[hot].profile);
  }
  return llvm::Error::success();
}

bool Store::isInForce(size_t hot) const {
  return llvm::any_of(lookups[hot].eligible, [&](const Tuning &tuning) {
    return tuning.offer.digest == subject.code.units[hot].profile.digest;
  });
}

bool Store::hasStaleTuning() const {
  return llvm::any_of(llvm::seq(lookups.size()),
                      [&](size_t hot) { return lookups[hot].own && !isInForce(hot); });
}

double Store::knownShare() const {
  double cost = 0;
  for (const auto &[lookup, hot] : llvm::zip(lookups, subject.code.units))
    for (const FunctionProfile &function : hot.profile.functions)
      // A merged unit without a recipe of its own has no list of its functions.
      if (lookup.own &&
          (lookup.own->offer.recipe.empty() || lookup.own->offer.counts.contains(function.name)))
        cost += function.cost;
  return cost / subject.code.totalCost;
}

} // namespace ct
