#include "driver/search/strategies/steps.h"

#include <cmath>

namespace ct {

Candidate withChange(Candidate candidate, const Candidate &from, const Candidate &to) {
  if (from.merged != to.merged)
    candidate.merged = to.merged;
  for (auto [recipe, before, after] : llvm::zip(candidate.recipes, from.recipes, to.recipes)) {
    for (const Choice &choice : before)
      if (!llvm::is_contained(after, choice))
        std::erase(recipe, choice);
    for (const Choice &choice : after)
      if (!llvm::is_contained(before, choice))
        choose(recipe, choice);
  }
  return normalised(std::move(candidate));
}

std::optional<Candidate> Steps::pileOnto(Candidate candidate, const CandidateSet &tried,
                                         Moves &moves) {
  constexpr size_t mostAtOnce = 4;
  constexpr double leastGain = 0.002, clearGain = 0.05;
  const Race &race = tried.race;
  std::multimap<double, Step *, std::greater<>> byGain;
  for (Step &step : steps) {
    const std::optional<BuildId> from = tried.buildOf(step.from), to = tried.buildOf(step.to);
    if (!from || !to || !race.wasTimed(*from) || !race.wasTimed(*to) || race.refusal(*to))
      continue;
    const double gain = race.gain(*to) - race.gain(*from) - race.error(*to);
    if (const double left = gain * std::pow(0.25, step.uses);
        left > leastGain && withChange(candidate, step.from, step.to) != candidate)
      byGain.emplace(left, &step);
  }
  std::vector<Step *> chosen;
  for (const auto &[gain, step] : byGain) {
    const bool replacesNothing =
        withChange(candidate, step->from, step->to).size() + step->from.size() ==
        candidate.size() + step->to.size();
    if (chosen.empty() || (chosen.size() < mostAtOnce &&
                           ((gain > clearGain && replacesNothing) || moves.chance(0.5))))
      chosen.push_back(step);
  }
  // The best comes last, so that it wins where two set the same thing.
  for (Step *step : llvm::reverse(chosen)) {
    candidate = withChange(std::move(candidate), step->from, step->to);
    ++step->uses;
  }
  return chosen.empty() ? std::nullopt : std::optional(candidate);
}

} // namespace ct
