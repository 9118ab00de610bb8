#pragma once

#include <Eigen/Core>

#include <vector>

namespace ct {

/// Purini and Jain's covering set: a few columns such that most rows have a high gain in one of
/// them. Each step takes the column that adds most to the weighted sum of the rows' best gains,
/// which start at 0. It stops at `count` columns, or when none adds anything.
std::vector<int> coveringSet(const Eigen::MatrixXd &gains, const Eigen::VectorXd &rowWeights,
                             size_t count);

} // namespace ct
