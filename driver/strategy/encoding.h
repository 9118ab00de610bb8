#pragma once

#include "driver/search/plan.h"
#include "passes/sketch/sketch.h"

#include <Eigen/Core>

namespace ct {

/// A row for each sketch and a column for each feature that any has: the logarithm of its ratio
/// to the baseline's, in steps of 0.02, which is 0 for unchanged code. Both get a hundredth of the
/// baseline's total in that class added, so that operations which hardly occur do not seem to
/// change by much.
Eigen::MatrixXd relativeFeatures(const std::vector<CodeFeatures> &sketches,
                                 const CodeFeatures &baseline);

/// A row for each plan, and a column for each entry and for each choice that any makes. A choice
/// counts by its entry's weight in the search and by the share of the cost that it acts on.
Eigen::MatrixXd encodeChoices(const std::vector<Plan> &plans, const HotCode &code);

} // namespace ct
