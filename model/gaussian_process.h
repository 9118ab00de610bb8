// Regression that knows how sure it is (Rasmussen and Williams, "Gaussian processes for machine
// learning", algorithm 2.1). A point is described by several views, such as its recipe and its
// code. Each view explains the targets by a linear and a smooth part, and the data decide how much
// each part counts.
#pragma once

#include <Eigen/Cholesky>

#include <vector>

namespace ct {

/// One matrix for each view, with a row for each point. A view's scale is a first guess at its
/// effect: a column of 0.1 is expected to move the target by about that much.
using Views = std::vector<Eigen::MatrixXd>;

class GaussianProcess {
public:
  /// `noise` is the variance of each target's measurement. With no points, it gives the prior.
  GaussianProcess(Views views, const Eigen::VectorXd &targets, Eigen::VectorXd noise);

  struct Prediction {
    Eigen::VectorXd mean, deviation; ///< The deviation leaves out the noise of measuring.
  };
  Prediction predict(const Views &points) const;

private:
  /// The linear and the smooth covariance of each view, between some points and ours.
  std::vector<Eigen::MatrixXd> partsFor(const Views &points) const;
  Eigen::MatrixXd covariance(const std::vector<Eigen::MatrixXd> &parts) const;
  /// Factorises with the present amplitudes, and returns their log posterior.
  double fit(const std::vector<Eigen::MatrixXd> &parts, const Eigen::VectorXd &targets);

  Views views;
  Eigen::VectorXd noise;
  std::vector<double> reaches;   ///< For each view, the typical squared distance between points.
  Eigen::VectorXd logAmplitudes; ///< Of each part, and last of what no view explains.
  Eigen::LLT<Eigen::MatrixXd> factor;
  Eigen::VectorXd weights;
};

/// The mean amount by which a normal variable exceeds `level`.
double expectedImprovement(double mean, double deviation, double level);

} // namespace ct
