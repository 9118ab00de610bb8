#pragma once

#include "driver/evaluate/candidate.h"
#include "passes/estimate/estimate.h"

#include <Eigen/Core>

namespace ct {

/// A row for each static estimate and a column for each feature that any has: the logarithm of its
/// ratio to the baseline's, in steps of 0.02, which is 0 for unchanged code. Both get a hundredth
/// of the baseline's total in that class added, so that operations which hardly occur do not seem
/// to change by much.
Eigen::MatrixXd relativeFeatures(const std::vector<CodeFeatures> &estimates,
                                 const CodeFeatures &baseline);

/// A row for each candidate, and a column for each entry and for each choice that any makes. A
/// choice counts by its entry's weight in the search and by the share of the cost that it acts on.
Eigen::MatrixXd encodeChoices(const std::vector<Candidate> &candidates, const HotCode &code);

} // namespace ct
