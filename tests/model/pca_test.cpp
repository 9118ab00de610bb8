#include "model/pca.h"
#include "tests/model/random_matrix.h"

#include <doctest/doctest.h>

#include <cmath>

using namespace ct;
using doctest::Approx;
using Eigen::MatrixXd;

TEST_CASE("points on a line have one component") {
  const MatrixXd scores = principalComponents(MatrixXd{{1, 10}, {2, 20}, {3, 30}});
  REQUIRE(scores.cols() == 1);
  CHECK(std::abs(scores(0, 0)) == Approx(std::sqrt(2.0)));
  CHECK(scores(1, 0) == Approx(0));
  CHECK(scores(2, 0) == Approx(-scores(0, 0)));
}

TEST_CASE("the fewest components that reach the share are kept") {
  // The correlation is 0.8, so the axes explain 90% and 10%.
  const MatrixXd rows{{1, 1}, {2, 3}, {3, 2}, {4, 4}};
  CHECK(principalComponents(rows, 0).cols() == 1);
  CHECK(principalComponents(rows, 0.9).cols() == 1);
  CHECK(principalComponents(rows, 0.91).cols() == 2);
}

TEST_CASE("components are uncorrelated, largest first, and together hold all the variance") {
  const MatrixXd scores = principalComponents(randomMatrix(20, 6, 1), 1);
  const MatrixXd covariance = scores.transpose() * scores / 19;
  CHECK(covariance.isDiagonal(1e-9));
  CHECK(covariance.trace() == Approx(6));
  for (int axis = 1; axis < covariance.cols(); ++axis)
    CHECK(covariance(axis - 1, axis - 1) > covariance(axis, axis));
}

TEST_CASE("units, offsets and constant columns do not change the components") {
  const MatrixXd rows = randomMatrix(12, 3, 2);
  MatrixXd changed = MatrixXd::Constant(12, 4, 0.1);
  changed.leftCols(3) = rows;
  changed.col(0) *= 1e-15;
  changed.col(1).array() += 1000;
  CHECK(
      principalComponents(changed).cwiseAbs().isApprox(principalComponents(rows).cwiseAbs(), 1e-9));
}

TEST_CASE("n rows have at most n - 1 components") {
  CHECK(principalComponents(randomMatrix(4, 30, 3), 1).cols() == 3);
}

TEST_CASE("rows that do not vary have no components") {
  for (const MatrixXd &rows : {MatrixXd(0, 3), MatrixXd(3, 0), MatrixXd{{1, 2}},
                               MatrixXd{{0, 7}, {0, 7}}, MatrixXd{{0.3, 1}, {0.1 + 0.2, 1}}}) {
    const MatrixXd scores = principalComponents(rows);
    CHECK(scores.rows() == rows.rows());
    CHECK(scores.cols() == 0);
  }
}
