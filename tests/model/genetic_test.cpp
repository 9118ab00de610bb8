#include "model/genetic.h"

#include <doctest/doctest.h>

#include <numeric>

using namespace ct;

namespace {

const std::vector<double> three = {2, 3, 1};

/// How often each of `three` is a parent, how often there is a mate and how often a mutation.
std::vector<double> shares(Selection selection) {
  constexpr size_t births = 20000;
  std::vector<double> seen(5);
  for (const Birth &birth : Evolution({selection, births}, 1).next(three)) {
    seen[birth.parent] += 1.0 / births;
    seen[3] += birth.mate ? 1.0 / births : 0;
    seen[4] += birth.mutates ? 1.0 / births : 0;
  }
  return seen;
}

auto near(double value) {
  return doctest::Approx(value).epsilon(0.01);
}

} // namespace

TEST_CASE("rank selection goes by 1, 2 and 3 sixths, with the paper's rates") {
  const std::vector<double> seen = shares(Selection::Rank);
  CHECK(seen[0] == near(2 / 6.0));
  CHECK(seen[1] == near(3 / 6.0));
  CHECK(seen[3] == near(0.9));
  CHECK(seen[4] * 5 == near(0.1));
}

TEST_CASE("a tournament of five takes the best unless it was never drawn") {
  const std::vector<double> seen = shares(Selection::Tournament);
  CHECK(seen[1] == near(1 - 32 / 243.0));
  CHECK(seen[0] == near(31 / 243.0));
}

TEST_CASE("the best individual goes on unchanged, in a population of 60") {
  const std::vector<Birth> births = Evolution({}, 1).next(three);
  CHECK(births.size() == 60);
  CHECK((births[0].parent == 1 && !births[0].mate && !births[0].mutates));
}

TEST_CASE("each stopping rule ends it") {
  Evolution evolution({}, 1);
  SUBCASE("fitnesses within 0.01") {
    CHECK(evolution.next({1, 1.019}).empty());
    CHECK_FALSE(evolution.next({1, 1.021}).empty());
  }
  SUBCASE("three generations without a better best") {
    for (int generation = 0; generation < 3; ++generation)
      CHECK_FALSE(evolution.next(three).empty());
    CHECK(evolution.next(three).empty());
  }
  SUBCASE("100 generations") {
    int generations = 1;
    while (!evolution.next({0, 1.0 * generations}).empty())
      ++generations;
    CHECK(generations == 100);
  }
}

TEST_CASE("order crossover keeps items distinct") {
  CHECK(crossInOrder<int>({1, 2, 3, 4}, {4, 5, 1, 3}, 2) == std::vector{1, 2, 4, 5});
  std::mt19937 random(1);
  std::vector<int> first(12), second;
  std::iota(first.begin(), first.end(), 0);
  for (size_t cut = 0; cut <= first.size(); ++cut) {
    second = first;
    std::ranges::shuffle(first, random);
    CHECK(std::ranges::is_permutation(crossInOrder(first, second, cut), first));
  }
}
