#pragma once

#include <Eigen/Core>

#include <vector>

namespace ct {

/// Farthest-first clustering: each new centre is the row farthest from the centres so far, and
/// every row joins its nearest centre. The first centre is the row nearest the mean, so no seed is
/// needed. Ties go to the earlier row or centre.
///
/// Returns each row's cluster, numbered from 0 in the order the centres were chosen. `clusters` is
/// clamped to between 1 and the number of distinct rows, so no cluster is empty.
std::vector<int> farthestFirst(const Eigen::MatrixXd &rows, int clusters);

} // namespace ct
