// The genetic algorithm of section 2.2.2 of Xavier and da Silva, without the genomes: the caller
// keeps those, and is told whom to copy, cross and mutate.
#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

namespace ct {

enum class Selection { Rank, Tournament };

/// The defaults are the paper's.
struct GeneticParameters {
  Selection selection = Selection::Rank;
  size_t population = 60;
  int generations = 100;
  double crossover = 0.9;
  double mutation = 0.02;
  int tournament = 5;
  double leastDeviation = 0.01; ///< It stops when the fitnesses are closer together than this,
  int patience = 3;             ///< or when the best has not changed in so many generations.
};

/// How an individual comes from those of the generation before, by their positions.
struct Birth {
  size_t parent = 0;
  std::optional<size_t> mate;
  bool mutates = false;
};

class Evolution {
public:
  Evolution(GeneticParameters parameters, uint64_t seed) : parameters(parameters), random(seed) {}

  /// Given the fitnesses of a generation, higher being better: the next, whose first is the best
  /// one unchanged. Empty when a stopping rule holds.
  std::vector<Birth> next(const std::vector<double> &fitness);

private:
  bool shouldStop(const std::vector<double> &fitness);
  size_t select(const std::vector<size_t> &worstFirst);

  GeneticParameters parameters;
  std::mt19937_64 random;
  int generation = 0, unchanged = 0;
  std::optional<double> best;
};

/// Order crossover: the first `cut` of `first`, then what `second` has besides, in its own order
/// and up to the length of `first`. Sequences of distinct items give one of distinct items.
template <typename Item>
std::vector<Item> crossInOrder(const std::vector<Item> &first, const std::vector<Item> &second,
                               size_t cut) {
  std::vector<Item> child(first.begin(), first.begin() + cut);
  for (const Item &item : second)
    if (child.size() < first.size() && std::find(child.begin(), child.end(), item) == child.end())
      child.push_back(item);
  return child;
}

} // namespace ct
