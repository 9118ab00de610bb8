#include "model/genetic.h"

#include <Eigen/Core>

#include <numeric>

namespace ct {

bool Evolution::shouldStop(const std::vector<double> &fitness) {
  const Eigen::Map<const Eigen::ArrayXd> values(fitness.data(), std::ssize(fitness));
  unchanged = best && values.maxCoeff() <= *best ? unchanged + 1 : 0;
  best = std::max(best.value_or(values.maxCoeff()), values.maxCoeff());
  return ++generation >= parameters.generations || unchanged >= parameters.patience ||
         std::sqrt((values - values.mean()).square().mean()) < parameters.leastDeviation;
}

size_t Evolution::select(const std::vector<size_t> &worstFirst) {
  const size_t size = worstFirst.size();
  if (parameters.selection == Selection::Rank) {
    std::vector<double> ranks(size);
    std::iota(ranks.begin(), ranks.end(), 1);
    return worstFirst[std::discrete_distribution<size_t>(ranks.begin(), ranks.end())(random)];
  }
  size_t winner = 0;
  for (int entrant = 0; entrant < parameters.tournament; ++entrant)
    winner = std::max(winner, std::uniform_int_distribution<size_t>(0, size - 1)(random));
  return worstFirst[winner];
}

std::vector<Birth> Evolution::next(const std::vector<double> &fitness) {
  if (fitness.empty() || shouldStop(fitness))
    return {};
  std::vector<size_t> worstFirst(fitness.size());
  std::iota(worstFirst.begin(), worstFirst.end(), 0);
  std::ranges::stable_sort(worstFirst, {}, [&](size_t index) { return fitness[index]; });

  std::vector<Birth> births = {{worstFirst.back()}};
  while (births.size() < parameters.population) {
    Birth &birth = births.emplace_back(select(worstFirst));
    if (std::bernoulli_distribution(parameters.crossover)(random))
      birth.mate = select(worstFirst);
    birth.mutates = std::bernoulli_distribution(parameters.mutation)(random);
  }
  return births;
}

} // namespace ct
