#include "model/regression.h"
#include "tests/model/random_matrix.h"

#include <doctest/doctest.h>

#include <set>

using namespace ct;
using doctest::Approx;
using Eigen::MatrixXd;
using Eigen::VectorXd;

TEST_CASE("the mean and the line through three points are as worked by hand") {
  const MatrixXd rows{{0}, {1}, {2}};
  const VectorXd targets{{1, 2, 6}};
  CHECK(fitMean(targets)(MatrixXd{{9}})[0] == 3);
  CHECK(fitLinear(rows, targets)(MatrixXd{{4}})[0] == Approx(0.5 + 2.5 * 4));
  CHECK(ridgeWeights(rows, targets, 2)[0] == Approx(14 / 7.0));
}

TEST_CASE("a linear model with too few rows takes the smallest weights") {
  CHECK(fitLinear(MatrixXd{{0, 0}, {1, 1}}, VectorXd{{0, 2}})(MatrixXd{{1, 0}})[0] == Approx(1));
}

TEST_CASE("correlation is Pearson's") {
  CHECK(correlation(VectorXd{{1, 2, 3}}, VectorXd{{1, 3, 2}}) == Approx(0.5));
  CHECK(correlation(VectorXd{{1, 2, 3}}, VectorXd{{6, 4, 2}}) == Approx(-1));
  CHECK(correlation(VectorXd{{1, 2, 3}}, VectorXd::Constant(3, 0.1)) == 0);
}

TEST_CASE("a network learns a bend that no line can") {
  const auto bend = [](const MatrixXd &rows) -> VectorXd {
    return (rows.col(0).array() - 0.5).abs() + 0.1 * rows.col(1).array();
  };
  for (unsigned seed = 0; seed < 5; ++seed) {
    const MatrixXd rows = randomMatrix(80, 2, seed), unseen = randomMatrix(100, 2, seed + 10);
    CHECK(correlation(fitNetwork(rows, bend(rows), 5, seed)(unseen), bend(unseen)) > 0.95);
    CHECK(correlation(fitLinear(rows, bend(rows))(unseen), bend(unseen)) < 0.5);
  }
}

TEST_CASE("constant and repeated columns do not disturb the features-based predictor") {
  const MatrixXd rows{{7, 0, 0}, {7, 1, 10}, {7, 2, 20}};
  const VectorXd targets{{1, 2, 3}};
  CHECK(fitOnComponents(rows, targets, 0, 1)(MatrixXd{{9, 3, 30}})[0] == Approx(4));
  CHECK(fitOnComponents(rows.leftCols(1), targets, 5, 1)(MatrixXd{{9}})[0] == 2);
}

TEST_CASE("threshold search shuffles the near-best and ranks the rest") {
  const VectorXd speedups{{1.0, 1.92, 2.0, 1.89, 1.95}};
  CHECK(searchOrder(speedups, 0, 1) == std::vector<size_t>{2, 4, 1, 3, 0});
  std::set<size_t> firsts;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<size_t> order = searchOrder(speedups, 0.05, seed);
    firsts.insert(order[0]);
    CHECK((order[3] == 3 && order[4] == 0));
  }
  CHECK(firsts == std::set<size_t>{1, 2, 4});
}
