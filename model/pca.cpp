#include "model/pca.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace ct {
namespace {

/// Relative differences below this are rounding error, which standardising would blow up.
constexpr double roundingError = 1e-12;

/// The columns that vary, each with mean 0 and sample variance 1.
Eigen::MatrixXd standardise(const Eigen::MatrixXd &rows) {
  Eigen::MatrixXd result(rows.rows(), rows.cols());
  Eigen::Index kept = 0;
  for (const auto &column : rows.colwise()) {
    if (column.maxCoeff() - column.minCoeff() <= roundingError * column.cwiseAbs().maxCoeff())
      continue;
    const Eigen::VectorXd centred = column.array() - column.mean();
    result.col(kept++) = centred * (std::sqrt(rows.rows() - 1.0) / centred.norm());
  }
  return result.leftCols(kept);
}

/// How many of `variances`, largest first, add up to `share` of their sum. At least one.
Eigen::Index axesNeeded(const Eigen::VectorXd &variances, double share) {
  const double wanted = std::min(share, 1.0) * variances.sum() * (1 - roundingError);
  Eigen::Index count = 1;
  while (count < variances.size() && variances.head(count).sum() < wanted)
    ++count;
  return count;
}

} // namespace

Eigen::MatrixXd principalComponents(const Eigen::MatrixXd &rows, double keptVariance) {
  if (rows.rows() < 2)
    return Eigen::MatrixXd(rows.rows(), 0);
  Eigen::MatrixXd standard = standardise(rows);
  if (standard.cols() == 0)
    return standard;

  // The solver sorts eigenvalues upwards.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(standard.transpose() * standard);
  const Eigen::Index count = axesNeeded(solver.eigenvalues().reverse(), keptVariance);
  const Eigen::MatrixXd axes = solver.eigenvectors().rightCols(count).rowwise().reverse();
  return standard * axes;
}

} // namespace ct
