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

/// Lloyd's algorithm, from the farthest-first clusters.
std::vector<int> kMeans(const Eigen::MatrixXd &rows, int clusters);

/// Fits a mixture of Gaussians with diagonal covariances, from the k-means clusters, and gives each
/// row its likeliest component.
std::vector<int> expectationMaximisation(const Eigen::MatrixXd &rows, int clusters);

/// Rousseeuw's mean silhouette, from -1 to 1: how much nearer rows are to their own cluster than to
/// the next. A row that is alone counts as 0.
double silhouette(const Eigen::MatrixXd &rows, const std::vector<int> &clusterOf);

} // namespace ct
