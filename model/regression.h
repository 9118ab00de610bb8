// The models of Dubach et al., "Fast compiler optimisation evaluation using code-feature based
// performance prediction". Each is fitted to rows of inputs with a target each.
#pragma once

#include <Eigen/Core>

#include <cstdint>
#include <functional>
#include <vector>

namespace ct {

/// Gives a prediction for each row.
using Predictor = std::function<Eigen::VectorXd(const Eigen::MatrixXd &rows)>;

/// Always the targets' mean.
Predictor fitMean(const Eigen::VectorXd &targets);

/// The weights that minimise the squared error plus `ridge` times their own squares.
Eigen::VectorXd ridgeWeights(const Eigen::MatrixXd &rows, const Eigen::VectorXd &targets,
                             double ridge);

/// Least squares with an intercept. With fewer rows than columns, the smallest weights that fit.
Predictor fitLinear(const Eigen::MatrixXd &rows, const Eigen::VectorXd &targets);

/// A perceptron with one hidden layer of tanh neurons, trained by back-propagation.
Predictor fitNetwork(const Eigen::MatrixXd &rows, const Eigen::VectorXd &targets, int neurons,
                     uint64_t seed);

/// The paper's features-based predictor: constant columns are dropped and the rest reduced by PCA
/// to 95% of their variance. With no neurons the model is linear.
Predictor fitOnComponents(const Eigen::MatrixXd &rows, const Eigen::VectorXd &targets, int neurons,
                          uint64_t seed);

/// Pearson's coefficient; 0 if either is constant.
double correlation(const Eigen::VectorXd &first, const Eigen::VectorXd &second);

/// The paper's searches, as an order of positions: at random among those predicted within
/// `threshold` (a share) of the highest, then the rest by rank. A threshold of 0 is ranked search.
std::vector<size_t> searchOrder(const Eigen::VectorXd &speedups, double threshold, uint64_t seed);

} // namespace ct
