#pragma once

#include "passes/sketch/sketch.h"

#include <Eigen/Core>

namespace ct {

/// A row for each sketch and a column for each feature that any has: the logarithm of its ratio
/// to the baseline's, which is 0 for unchanged code. Both get a hundredth of the baseline's total
/// in that class added, so that operations which hardly occur do not seem to change by much.
Eigen::MatrixXd relativeFeatures(const std::vector<CodeFeatures> &sketches,
                                 const CodeFeatures &baseline);

} // namespace ct
