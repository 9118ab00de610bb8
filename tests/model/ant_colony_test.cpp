#include "model/ant_colony.h"
#include "tests/model/random_matrix.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

using namespace ct;
using Eigen::MatrixXd;
using Order = std::vector<int>;

namespace {

Order ascending(size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

double pathCost(const MatrixXd &costs, const Order &order) {
  double sum = 0;
  for (size_t step = 1; step < order.size(); ++step)
    sum += costs(order[step - 1], order[step]);
  return sum;
}

double cheapestByBruteForce(const MatrixXd &costs) {
  Order order = ascending(costs.rows());
  double cheapest = pathCost(costs, order);
  while (std::ranges::next_permutation(order).found)
    cheapest = std::min(cheapest, pathCost(costs, order));
  return cheapest;
}

} // namespace

TEST_CASE("a pair costs the share of sequences that have it the other way round") {
  const MatrixXd costs = pairCosts({{7, 8, 9}, {7, 1, 8}, {8, 7}, {7, 9, 8}}, {9, 7, 8});
  CHECK(costs == MatrixXd{{0, 1, 0.5}, {0, 0, 0.25}, {0.5, 0.75, 0}});
}

TEST_CASE("a pair that no sequence holds is neutral") {
  const MatrixXd neutral{{0, 0.5}, {0.5, 0}};
  CHECK(pairCosts({{1}, {2, 3}}, {1, 2}) == neutral);
  CHECK(pairCosts({}, {1, 2}) == neutral);
  CHECK(pairCosts({{1, 1}}, {1, 1}) == neutral);
}

TEST_CASE("a repeated item counts where it first appears") {
  CHECK(pairCosts({{1, 2, 1, 1}}, {1, 2}) == MatrixXd{{0, 0}, {1, 0}});
}

TEST_CASE("no items and one item have one order") {
  CHECK(antColonyOrder(pairCosts({{1, 2}}, {}), 1).empty());
  CHECK(antColonyOrder(pairCosts({{1, 2}}, {2}), 1) == Order{0});
}

TEST_CASE("equal costs leave the order alone") {
  CHECK(antColonyOrder(MatrixXd::Zero(6, 6), 1) == ascending(6));
  CHECK(antColonyOrder(pairCosts({}, ascending(6)), 1) == ascending(6));
}

TEST_CASE("an order that all sequences agree on is recovered") {
  Order agreed = ascending(40);
  std::ranges::shuffle(agreed, std::mt19937(1));
  CHECK(antColonyOrder(pairCosts({agreed, agreed}, ascending(40)), 1) == agreed);
}

TEST_CASE("the way back to the start is not paid for") {
  // The cheapest closed tour goes round the other way, for 0.9 against 1.
  const MatrixXd costs{{0, 0, 0.3}, {0.3, 0, 0}, {1, 0.3, 0}};
  CHECK(antColonyOrder(costs, 1) == Order{0, 1, 2});
}

TEST_CASE("the colony comes close to brute force on small graphs, and mostly equals it") {
  int optimal = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const int size = 2 + static_cast<int>(seed % 5);
    const MatrixXd costs = randomMatrix(size, size, seed);
    const double excess =
        pathCost(costs, antColonyOrder(costs, seed)) - cheapestByBruteForce(costs);
    CHECK(excess < 0.15);
    optimal += excess < 1e-9;
  }
  CHECK(optimal >= 16);
}

TEST_CASE("pheromone leads ants to cheaper paths than chance does") {
  const MatrixXd costs = randomMatrix(20, 20, 1);
  const auto totalCost = [&](double alpha) {
    double sum = 0;
    for (uint64_t seed = 0; seed < 10; ++seed)
      sum += pathCost(costs, antColonyOrder(costs, seed, {.alpha = alpha, .beta = 1, .rho = 0.8}));
    return sum;
  };
  CHECK(totalCost(1) < 0.8 * totalCost(0));
}

TEST_CASE("the result is a permutation that the seed decides") {
  const MatrixXd costs = randomMatrix(40, 40, 1);
  const Order order = antColonyOrder(costs, 1);
  CHECK(std::ranges::is_permutation(order, ascending(40)));
  CHECK(antColonyOrder(costs, 1) == order);
  CHECK(antColonyOrder(costs, 2) != order);
}
