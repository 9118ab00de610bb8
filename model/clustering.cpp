#include "model/clustering.h"

namespace ct {
namespace {

Eigen::VectorXd squaredDistances(const Eigen::MatrixXd &rows, const Eigen::RowVectorXd &point) {
  return (rows.rowwise() - point).rowwise().squaredNorm();
}

} // namespace

std::vector<int> farthestFirst(const Eigen::MatrixXd &rows, int clusters) {
  std::vector<int> clusterOf(rows.rows(), 0);
  if (rows.size() == 0)
    return clusterOf;

  Eigen::Index centre = 0;
  squaredDistances(rows, rows.colwise().mean()).minCoeff(&centre);
  Eigen::VectorXd toNearestCentre = squaredDistances(rows, rows.row(centre));

  // Once the farthest row is at distance 0, every distinct row is a centre.
  for (int cluster = 1; cluster < clusters && toNearestCentre.maxCoeff(&centre) > 0; ++cluster) {
    const Eigen::VectorXd toNewCentre = squaredDistances(rows, rows.row(centre));
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
      if (toNewCentre[row] < toNearestCentre[row]) {
        toNearestCentre[row] = toNewCentre[row];
        clusterOf[row] = cluster;
      }
    }
  }
  return clusterOf;
}

} // namespace ct
