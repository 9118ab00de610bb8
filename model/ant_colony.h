// Orders passes by what worked for similar programs, as section 2.3.2 of Xavier and da Silva's
// "Exploration of compiler optimization sequences using a hybrid approach" does. Stepping from one
// pass to another costs more the more often known sequences have them the other way round, and an
// ant colony looks for the cheapest path through all the passes.
#pragma once

#include <Eigen/Core>

#include <cstdint>
#include <vector>

namespace ct {

/// The defaults are the paper's, except for the number of ants, which it leaves open.
struct AntColonyParameters {
  double alpha = 1;  ///< Exponent of the pheromone.
  double beta = 5;   ///< Exponent of the visibility, 1 / distance.
  double rho = 0.99; ///< Share of the pheromone that survives a cycle.
  double q = 100;    ///< An ant leaves q / (its path's length) on each edge that it took.
  int cycles = 100;
  int ants = 6;
};

/// Equations 1 and 2. Entry (i, j) is the share of sequences that put `items[j]` before `items[i]`,
/// among those that hold both. A pair that no sequence holds costs 0.5 both ways, like one on which
/// they split evenly. An item repeated in a sequence counts where it first appears, so that each
/// sequence has one vote. The diagonal is 0.
Eigen::MatrixXd pairCosts(const std::vector<std::vector<int>> &sequences,
                          const std::vector<int> &items);

/// A permutation of the positions of the square, non-negative `costs` with a low sum of
/// costs(order[k], order[k + 1]). The path is open where the paper's tour is closed: a pipeline
/// does not loop, and a tour would not say which pass comes first.
std::vector<int> antColonyOrder(const Eigen::MatrixXd &costs, uint64_t seed,
                                const AntColonyParameters &parameters = {});

} // namespace ct
