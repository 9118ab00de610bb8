#include "model/gaussian_process.h"
#include "model/regression.h"
#include "tests/model/random_matrix.h"

#include <doctest/doctest.h>

using namespace ct;
using doctest::Approx;
using Eigen::MatrixXd;
using Eigen::VectorXd;

TEST_CASE("with no points, a column's size is the doubt about it") {
  const auto [mean, deviation] =
      GaussianProcess({MatrixXd(0, 2)}, VectorXd(0), VectorXd(0)).predict({MatrixXd{{0.3, 0.4}}});
  CHECK(mean[0] == 0);
  CHECK(deviation[0] == Approx(0.5));
}

TEST_CASE("it is sure where it has measured well, and only there") {
  const MatrixXd rows{{1, 0, 0}, {0, 1, 0}};
  const auto [mean, deviation] = GaussianProcess({rows}, VectorXd{{1, 1}}, VectorXd{{1e-4, 100}})
                                     .predict({MatrixXd::Identity(3, 3)});
  CHECK(mean[0] == Approx(1).epsilon(0.01));
  CHECK(mean[1] < 0.5);
  CHECK(deviation[0] < 0.05);
  CHECK(deviation.tail(2).minCoeff() > 0.4);
}

TEST_CASE("it finds the view that matters") {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const MatrixXd useful = randomMatrix(90, 1, seed), idle = randomMatrix(90, 20, seed + 10);
    const VectorXd targets = (6 * useful).array().sin();
    const GaussianProcess process({idle.topRows(30), useful.topRows(30)}, targets.head(30),
                                  VectorXd::Constant(30, 1e-4));
    CHECK(correlation(process.predict({idle.bottomRows(60), useful.bottomRows(60)}).mean,
                      targets.tail(60)) > 0.95);
  }
}

TEST_CASE("expected improvement is as in the tables of the normal distribution") {
  CHECK(expectedImprovement(0, 1, 0) == Approx(0.398942));
  CHECK(expectedImprovement(3, 2, 1) == Approx(2 * (0.841345 + 0.241971)));
  CHECK(expectedImprovement(3, 0, 1) == 2);
}
