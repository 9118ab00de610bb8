#include "model/ant_colony.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>

namespace ct {
namespace {

/// Row-major, because an ant reads the edges that leave one vertex.
using EdgeTable = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Path = std::vector<int>;

/// Equations 3 and 5 divide by costs, and a pair that all sequences agree on costs 0. Adding this
/// to every edge keeps them finite and the ranking of paths, which all have as many edges.
constexpr double edgeToll = 0.1;

/// In [0, 1). The standard distributions differ between libraries, and a seed should not.
double uniform(std::mt19937_64 &random) {
  return static_cast<double>(random() >> 11) * 0x1p-53;
}

double length(const Path &path, const EdgeTable &distances) {
  double sum = 0;
  for (size_t step = 1; step < path.size(); ++step)
    sum += distances(path[step - 1], path[step]);
  return sum;
}

/// Vertices by the total cost of coming before all the others.
Path consensusOrder(const Eigen::MatrixXd &costs) {
  const Eigen::VectorXd totals = costs.rowwise().sum() - costs.diagonal();
  Path order(costs.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int vertex) { return totals[vertex]; });
  return order;
}

/// Equation 3: an index into `candidates`, drawn in proportion to each one's weight.
size_t draw(std::span<const int> candidates, const double *weights, std::mt19937_64 &random) {
  double total = 0;
  for (const int vertex : candidates)
    total += weights[vertex];
  double remaining = uniform(random) * total;
  for (size_t index = 0; index + 1 < candidates.size(); ++index) {
    remaining -= weights[candidates[index]];
    if (remaining < 0)
      return index;
  }
  return candidates.size() - 1;
}

/// One ant's path, from a random vertex since any may be the best to start with.
Path walk(const EdgeTable &weights, std::mt19937_64 &random) {
  Path path(weights.rows());
  std::iota(path.begin(), path.end(), 0);
  std::swap(path[0], path[random() % path.size()]);
  for (size_t step = 1; step < path.size(); ++step) {
    const std::span<int> unvisited = std::span(path).subspan(step);
    std::swap(unvisited[0], unvisited[draw(unvisited, &weights(path[step - 1], 0), random)]);
  }
  return path;
}

} // namespace

Eigen::MatrixXd pairCosts(const std::vector<std::vector<int>> &sequences,
                          const std::vector<int> &items) {
  const int count = static_cast<int>(items.size());
  Eigen::ArrayXXd timesBefore = Eigen::ArrayXXd::Zero(count, count);
  std::vector<size_t> position(count);
  for (const std::vector<int> &sequence : sequences) {
    for (int i = 0; i < count; ++i)
      position[i] = std::ranges::find(sequence, items[i]) - sequence.begin();
    for (int i = 0; i < count; ++i)
      for (int j = 0; j < count; ++j)
        if (position[i] < position[j] && position[j] < sequence.size())
          ++timesBefore(i, j);
  }

  const Eigen::ArrayXXd timesTogether = timesBefore + timesBefore.transpose();
  Eigen::MatrixXd costs = (timesTogether > 0).select(timesBefore.transpose() / timesTogether, 0.5);
  costs.diagonal().setZero();
  return costs;
}

std::vector<int> antColonyOrder(const Eigen::MatrixXd &costs, uint64_t seed,
                                const AntColonyParameters &parameters) {
  // To an ant, skipping far ahead looks as cheap as taking the next pass, so ants alone miss a
  // long order even when every sequence agrees on it. They have to beat the consensus instead.
  Path best = consensusOrder(costs);
  if (best.size() < 2)
    return best;

  const EdgeTable distances = costs.array() + edgeToll;
  const EdgeTable visibility = distances.pow(-parameters.beta);
  // The paper starts edges between adjacent vertices at 0. In a complete graph that is all of
  // them, and equation 3 would be 0 / 0.
  EdgeTable pheromone = EdgeTable::Ones(costs.rows(), costs.cols());
  EdgeTable weights;
  double bestLength = length(best, distances);
  std::mt19937_64 random(seed);

  for (int cycle = 0; cycle < parameters.cycles; ++cycle) {
    // pow() on every edge would take longer than the walks.
    if (parameters.alpha == 1)
      weights = pheromone * visibility;
    else
      weights = pheromone.pow(parameters.alpha) * visibility;

    // The paper calls rho evaporation, but equation 4 multiplies by it. Losing 99% in each cycle
    // would leave the colony no memory, so the equation is followed.
    pheromone *= parameters.rho;
    for (int ant = 0; ant < parameters.ants; ++ant) {
      Path path = walk(weights, random);
      const double pathLength = length(path, distances);
      for (size_t step = 1; step < path.size(); ++step)
        pheromone(path[step - 1], path[step]) += parameters.q / pathLength;
      if (pathLength < bestLength) {
        bestLength = pathLength;
        best = std::move(path);
      }
    }
  }
  return best;
}

} // namespace ct
