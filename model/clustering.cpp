#include "model/clustering.h"

#include <algorithm>
#include <limits>

namespace ct {
namespace {

constexpr int maxIterations = 100;

Eigen::VectorXd squaredDistances(const Eigen::MatrixXd &rows, const Eigen::RowVectorXd &point) {
  return (rows.rowwise() - point).rowwise().squaredNorm();
}

/// A row for each row and a column for each cluster, with 1 where the row belongs.
Eigen::MatrixXd memberships(const std::vector<int> &clusterOf) {
  Eigen::MatrixXd members =
      Eigen::MatrixXd::Zero(std::ssize(clusterOf), std::ranges::max(clusterOf) + 1);
  for (Eigen::Index row = 0; row < members.rows(); ++row)
    members(row, clusterOf[row]) = 1;
  return members;
}

std::vector<int> highestInEachRow(const Eigen::MatrixXd &scores) {
  std::vector<int> columns(scores.rows());
  for (Eigen::Index row = 0; row < scores.rows(); ++row)
    scores.row(row).maxCoeff(&columns[row]);
  return columns;
}

Eigen::RowVectorXd weightedMean(const Eigen::MatrixXd &rows, const Eigen::VectorXd &weights) {
  return weights.transpose() * rows / weights.sum();
}

/// A column for each cluster that has members; the others get a score that nothing is below.
template <typename Score>
Eigen::MatrixXd scoreClusters(const Eigen::MatrixXd &members, Score score) {
  Eigen::MatrixXd scores = Eigen::MatrixXd::Constant(members.rows(), members.cols(),
                                                     std::numeric_limits<double>::lowest());
  for (Eigen::Index cluster = 0; cluster < members.cols(); ++cluster)
    if (members.col(cluster).sum() > 1e-9)
      scores.col(cluster) = score(members.col(cluster));
  return scores;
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

std::vector<int> kMeans(const Eigen::MatrixXd &rows, int clusters) {
  std::vector<int> clusterOf = farthestFirst(rows, clusters), before;
  for (int round = 0; rows.size() > 0 && round < maxIterations && clusterOf != before; ++round) {
    before = clusterOf;
    clusterOf = highestInEachRow(
        scoreClusters(memberships(before), [&](const Eigen::VectorXd &weights) -> Eigen::VectorXd {
          return -squaredDistances(rows, weightedMean(rows, weights));
        }));
  }
  return clusterOf;
}

std::vector<int> expectationMaximisation(const Eigen::MatrixXd &rows, int clusters) {
  if (rows.size() == 0)
    return kMeans(rows, clusters);
  // A component with one member would otherwise shrink to a point of infinite density.
  const double leastVariance =
      1e-12 + 0.01 * squaredDistances(rows, rows.colwise().mean()).mean() / rows.cols();
  const auto logDensity = [&](const Eigen::VectorXd &weights) -> Eigen::VectorXd {
    const Eigen::MatrixXd squares = (rows.rowwise() - weightedMean(rows, weights)).cwiseAbs2();
    const Eigen::VectorXd variances = weightedMean(squares, weights).array() + leastVariance;
    return std::log(weights.sum()) -
           0.5 * (variances.array().log().sum() + (squares * variances.cwiseInverse()).array());
  };
  Eigen::MatrixXd members = memberships(kMeans(rows, clusters));
  for (int round = 0; round < maxIterations; ++round) {
    Eigen::MatrixXd next = scoreClusters(members, logDensity);
    for (auto row : next.rowwise()) {
      row = (row.array() - row.maxCoeff()).exp();
      row /= row.sum();
    }
    members.swap(next);
    if ((next - members).cwiseAbs().maxCoeff() < 1e-4)
      break;
  }
  return highestInEachRow(members);
}

double silhouette(const Eigen::MatrixXd &rows, const std::vector<int> &clusterOf) {
  const Eigen::MatrixXd members = memberships(clusterOf);
  const Eigen::VectorXd sizes = members.colwise().sum();
  double sum = 0;
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    const int own = clusterOf[row];
    if (sizes[own] == 1 || sizes[own] == rows.rows())
      continue;
    const Eigen::VectorXd totals =
        members.transpose() * squaredDistances(rows, rows.row(row)).cwiseSqrt();
    const double within = totals[own] / (sizes[own] - 1);
    double toNext = std::numeric_limits<double>::infinity();
    for (Eigen::Index other = 0; other < sizes.size(); ++other)
      if (other != own && sizes[other] > 0)
        toNext = std::min(toNext, totals[other] / sizes[other]);
    sum += toNext == within ? 0 : (toNext - within) / std::max(toNext, within);
  }
  return sum / rows.rows();
}

} // namespace ct
