#include "model/pca.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace ct {
namespace {

/// Relative differences below this are rounding error, which standardising would blow up.
constexpr double roundingError = 1e-12;

/// How many of `variances`, largest first, add up to `share` of their sum. At least one.
Eigen::Index axesNeeded(const Eigen::VectorXd &variances, double share) {
  const double wanted = std::min(share, 1.0) * variances.sum() * (1 - roundingError);
  Eigen::Index count = 1;
  while (count < variances.size() && variances.head(count).sum() < wanted)
    ++count;
  return count;
}

} // namespace

Standardisation::Standardisation(const Eigen::MatrixXd &rows) {
  for (Eigen::Index index = 0; rows.rows() > 1 && index < rows.cols(); ++index)
    if (const auto column = rows.col(index);
        column.maxCoeff() - column.minCoeff() > roundingError * column.cwiseAbs().maxCoeff())
      columns.push_back(index);
  if (columns.empty())
    return;
  means = rows(Eigen::all, columns).colwise().mean();
  deviations =
      (rows(Eigen::all, columns).rowwise() - means).colwise().norm() / std::sqrt(rows.rows() - 1.0);
}

Eigen::MatrixXd Standardisation::operator()(const Eigen::MatrixXd &rows) const {
  return (rows(Eigen::all, columns).rowwise() - means).array().rowwise() / deviations.array();
}

Pca::Pca(const Eigen::MatrixXd &rows, double keptVariance) : standardise(rows) {
  const Eigen::MatrixXd standard = standardise(rows);
  if (standard.cols() == 0)
    return;
  // The solver sorts eigenvalues upwards.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(standard.transpose() * standard);
  const Eigen::Index count = axesNeeded(solver.eigenvalues().reverse(), keptVariance);
  axes = solver.eigenvectors().rightCols(count).rowwise().reverse();
}

Eigen::MatrixXd principalComponents(const Eigen::MatrixXd &rows, double keptVariance) {
  return Pca(rows, keptVariance)(rows);
}

} // namespace ct
