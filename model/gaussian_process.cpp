#include "model/gaussian_process.h"

#include <cmath>
#include <numbers>

namespace ct {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The variance of what no view explains, at an amplitude of 1.
constexpr double unexplained = 0.02 * 0.02;
/// The standard deviation of the prior of each log amplitude.
constexpr double amplitudeDoubt = 2;

MatrixXd squaredDistancesBetween(const MatrixXd &first, const MatrixXd &second,
                                 const MatrixXd &products) {
  return (((-2 * products).colwise() + first.rowwise().squaredNorm()).rowwise() +
          second.rowwise().squaredNorm().transpose())
      .cwiseMax(0);
}

/// The variance of the smooth part: as much as a linear one would have across the view's reach.
double smoothVariance(double reach) {
  return reach / 2;
}

} // namespace

GaussianProcess::GaussianProcess(Views given, const VectorXd &targets, VectorXd noise)
    : views(std::move(given)), noise(std::move(noise)),
      logAmplitudes(VectorXd::Zero(2 * std::ssize(views) + 1)) {
  for (const MatrixXd &view : views)
    reaches.push_back(
        1e-6 +
        (view.rows() ? squaredDistancesBetween(view, view, view * view.transpose()).mean() : 0));
  const std::vector<MatrixXd> parts = partsFor(views);
  // Coordinate ascent. The posterior is broad, so coarse steps do.
  double best = fit(parts, targets);
  for (const double step : {3.0, 1.5, 1.5})
    for (double &amplitude : logAmplitudes)
      for (const double change : {step, -step}) {
        amplitude += change;
        if (const double score = fit(parts, targets); score > best) {
          best = score;
          break;
        }
        amplitude -= change;
      }
  fit(parts, targets);
}

std::vector<MatrixXd> GaussianProcess::partsFor(const Views &points) const {
  std::vector<MatrixXd> parts;
  for (size_t view = 0; view < views.size(); ++view) {
    const MatrixXd products = points[view] * views[view].transpose();
    // Matérn 3/2: run times have cliffs, which a smoother kernel would ring around.
    const Eigen::ArrayXXd distances =
        (3 / reaches[view] * squaredDistancesBetween(points[view], views[view], products))
            .cwiseSqrt();
    parts.push_back(products);
    parts.emplace_back(smoothVariance(reaches[view]) * (1 + distances) * (-distances).exp());
  }
  return parts;
}

MatrixXd GaussianProcess::covariance(const std::vector<MatrixXd> &parts) const {
  MatrixXd sum = MatrixXd::Zero(parts.front().rows(), parts.front().cols());
  for (Eigen::Index part = 0; part < std::ssize(parts); ++part)
    sum += std::exp(logAmplitudes[part]) * parts[part];
  return sum;
}

double GaussianProcess::fit(const std::vector<MatrixXd> &parts, const VectorXd &targets) {
  MatrixXd total = covariance(parts);
  total.diagonal().array() += noise.array() + unexplained * std::exp(logAmplitudes.tail<1>()[0]);
  factor.compute(total);
  weights = factor.solve(targets);
  return -0.5 * targets.dot(weights) - factor.matrixLLT().diagonal().array().log().sum() -
         0.5 * (logAmplitudes / amplitudeDoubt).squaredNorm();
}

GaussianProcess::Prediction GaussianProcess::predict(const Views &points) const {
  const MatrixXd between = covariance(partsFor(points));
  VectorXd variance = -factor.matrixL().solve(between.transpose()).colwise().squaredNorm();
  for (Eigen::Index view = 0; view < std::ssize(views); ++view)
    variance.array() +=
        std::exp(logAmplitudes[2 * view]) * points[view].rowwise().squaredNorm().array() +
        std::exp(logAmplitudes[2 * view + 1]) * smoothVariance(reaches[view]);
  return {between * weights, variance.cwiseMax(0).cwiseSqrt()};
}

double expectedImprovement(double mean, double deviation, double level) {
  if (deviation <= 0)
    return std::max(mean - level, 0.0);
  const double z = (mean - level) / deviation;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + density);
}

} // namespace ct
