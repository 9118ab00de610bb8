#include "model/covering.h"

#include <doctest/doctest.h>

using namespace ct;
using Columns = std::vector<int>;

TEST_CASE("each column is the one that adds most to what is covered") {
  // Column 1 has the second largest sum, but adds nothing to column 0.
  const Eigen::MatrixXd gains{{5, 4, 0, -1}, {5, 4, 0, -1}, {-9, 0, 3, 1}};
  CHECK(coveringSet(gains, Eigen::Vector3d(1, 1, 1), 10) == Columns{0, 2});
  CHECK(coveringSet(gains, Eigen::Vector3d(1, 1, 1), 1) == Columns{0});
  CHECK(coveringSet(gains, Eigen::Vector3d(1, 1, 4), 10) == Columns{2, 0});
  CHECK(coveringSet(Eigen::MatrixXd(3, 0), Eigen::Vector3d(1, 1, 1), 10).empty());
}
