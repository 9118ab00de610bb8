#include "model/clustering.h"
#include "tests/model/random_matrix.h"

#include <doctest/doctest.h>

using namespace ct;
using Eigen::MatrixXd;
using Clusters = std::vector<int>;

TEST_CASE("centres are the row nearest the mean, then the farthest rows") {
  // The mean is 12.4, so the centres are 11, 40 and 0.
  const MatrixXd rows{{0}, {1}, {10}, {11}, {40}};
  CHECK(farthestFirst(rows, 1) == Clusters{0, 0, 0, 0, 0});
  CHECK(farthestFirst(rows, 2) == Clusters{0, 0, 0, 0, 1});
  CHECK(farthestFirst(rows, 3) == Clusters{2, 2, 0, 0, 1});
}

TEST_CASE("ties go to the earlier row and the earlier centre") {
  CHECK(farthestFirst(MatrixXd{{-2}, {-1}, {0}, {1}, {2}}, 2) == Clusters{1, 0, 0, 0, 0});
}

TEST_CASE("well separated groups become the clusters") {
  for (unsigned seed = 0; seed < 5; ++seed) {
    MatrixXd rows = randomMatrix(16, 4, seed);
    for (int row = 0; row < 16; ++row)
      rows(row, row % 4) += 10;
    const Clusters clusters = farthestFirst(rows, 4);
    for (int a = 0; a < 16; ++a)
      for (int b = 0; b < a; ++b)
        CHECK((clusters[a] == clusters[b]) == (a % 4 == b % 4));
  }
}

TEST_CASE("the cluster count is clamped to between one and the number of distinct rows") {
  const MatrixXd rows{{1, 1}, {5, 5}, {1, 1}};
  CHECK(farthestFirst(rows, 10) == Clusters{0, 1, 0});
  CHECK(farthestFirst(rows, 0) == Clusters{0, 0, 0});
}

TEST_CASE("rows that cannot be told apart share a cluster") {
  CHECK(farthestFirst(MatrixXd(0, 2), 3).empty());
  CHECK(farthestFirst(MatrixXd{{1, 2}}, 3) == Clusters{0});
  CHECK(farthestFirst(MatrixXd(2, 0), 3) == Clusters{0, 0});
  CHECK(farthestFirst(MatrixXd::Constant(3, 2, 0.1), 3) == Clusters{0, 0, 0});
}

TEST_CASE("k-means moves a row to the cluster whose mean is nearer") {
  // The centres are 6 and 20. Once they are means, 2.4 and 17, the row at 12 changes sides.
  const MatrixXd rows{{0}, {0}, {1}, {6}, {12}, {14}, {20}, {-1}, {-1}};
  REQUIRE(farthestFirst(rows, 2) == Clusters{0, 0, 0, 0, 0, 1, 1, 0, 0});
  CHECK(kMeans(rows, 2) == Clusters{0, 0, 0, 0, 1, 1, 1, 0, 0});
}

TEST_CASE("EM gives a row between a tight and a wide cluster to the wide one") {
  const MatrixXd rows{{-0.1}, {-0.1}, {0}, {0}, {0.1}, {0.1}, {0}, {0}, {4}, {8}, {11}, {14}};
  const Clusters byMeans = kMeans(rows, 2), byDensity = expectationMaximisation(rows, 2);
  CHECK(byMeans[8] == byMeans[0]);
  CHECK(byDensity[8] == byDensity[11]);
  CHECK(byDensity[0] != byDensity[11]);
}

TEST_CASE("k-means and EM cope with rows that cannot be told apart") {
  for (const auto cluster : {kMeans, expectationMaximisation}) {
    CHECK(cluster(MatrixXd(0, 2), 3).empty());
    CHECK(cluster(MatrixXd(2, 0), 3) == Clusters{0, 0});
    CHECK(cluster(MatrixXd::Constant(3, 2, 0.1), 3) == Clusters{0, 0, 0});
  }
}

TEST_CASE("the silhouette compares a row's own cluster with the next") {
  // The first row is 2 from its mate and 10 from the other cluster, the second 2 and 8.
  const MatrixXd rows{{0}, {2}, {10}};
  CHECK(silhouette(rows, {0, 0, 1}) == doctest::Approx((0.8 + 0.75 + 0) / 3));
  CHECK(silhouette(rows, {0, 0, 0}) == 0);
}
