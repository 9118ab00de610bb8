#include "driver/search/strategies/broad_moves.h"

#include "driver/search/strategies/steps.h"

namespace ct {
namespace {

Choice widestClone() {
  return {entries::clone, findEntry(entries::clone)->values.back().str(), hotCode};
}

} // namespace

std::vector<Candidate> openingsFor(const HotCode &code) {
  Candidate profiled(code.units.size());
  std::ranges::fill(profiled.recipes, Recipe{{entries::profile, "on"}});
  Candidate floor = profiled, merged = profiled;
  floor.merged = code.gainsByMerging;
  merged.merged = code.canMerge;
  Recipe nests = {widestClone(), {entries::polly, "on", hotCode}};
  const FunctionProfile &hottest = code.units.front().profile.functions.front();
  const bool hasNests = suits(*findEntry(entries::polly), hottest);
  std::vector<Candidate> candidates = {floor};
  if (hasNests)
    candidates.push_back(specialise({widestClone(), {entries::widen, "on", hotCode}}, code));
  // Polly can take many times as long as the others to compile, and would hold up their round.
  candidates.append_range(
      std::array{specialise({widestClone()}, code), specialise(nests, code), merged, profiled});
  // Values that LLVM carries from one iteration to the next tie a stencil's loops in their order.
  nests.push_back({"load-pre", "off"});
  if (hasNests && !suits(*findEntry("conditions"), hottest))
    candidates.push_back(specialise(nests, code));
  return candidates;
}

std::vector<Candidate> sweepsFor(const HotCode &code) {
  return specialiseEach({{{entries::prefetchHashed, "2", hotCode}}, {widestClone()}}, code);
}

Candidate onTopOf(Candidate leader, const Candidate &candidate) {
  if (uses(candidate, entries::pipeline) || uses(leader, entries::pipeline))
    return candidate;
  if (llvm::any_of(distinctChoices(candidate), rewritesNests))
    for (Recipe &recipe : leader.recipes)
      std::erase_if(recipe, [](const Choice &choice) { return !choice.function.empty(); });
  return withChange(std::move(leader), Candidate(candidate.recipes.size()), candidate);
}

} // namespace ct
