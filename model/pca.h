#pragma once

#include <Eigen/Core>

#include <vector>

namespace ct {

/// Drops the columns that are constant in some rows, and gives the others mean 0 and sample
/// variance 1 there, so that a feature's unit does not matter. Values must be finite.
class Standardisation {
public:
  explicit Standardisation(const Eigen::MatrixXd &rows);
  Eigen::MatrixXd operator()(const Eigen::MatrixXd &rows) const;

private:
  std::vector<Eigen::Index> columns;
  Eigen::RowVectorXd means, deviations;
};

/// Projects on the fewest principal axes that explain `keptVariance` of the standardised rows'
/// variance, largest first. There are none when nothing varies.
class Pca {
public:
  explicit Pca(const Eigen::MatrixXd &rows, double keptVariance = 0.95);
  Eigen::MatrixXd operator()(const Eigen::MatrixXd &rows) const { return standardise(rows) * axes; }

private:
  Standardisation standardise;
  Eigen::MatrixXd axes;
};

/// The rows on their own principal axes.
Eigen::MatrixXd principalComponents(const Eigen::MatrixXd &rows, double keptVariance = 0.95);

} // namespace ct
