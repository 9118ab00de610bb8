#pragma once

#include <Eigen/Core>

namespace ct {

/// Projects each row on the fewest principal axes that explain `keptVariance` of the variance,
/// largest first. Constant columns are dropped and the others standardised, so a feature's unit
/// does not matter. The result has no columns when nothing varies. Values must be finite.
Eigen::MatrixXd principalComponents(const Eigen::MatrixXd &rows, double keptVariance = 0.95);

} // namespace ct
