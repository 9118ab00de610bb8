#include "model/regression.h"

#include "model/pca.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <numeric>
#include <random>

namespace ct {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd withOnes(const MatrixXd &rows) {
  MatrixXd result = MatrixXd::Ones(rows.rows(), rows.cols() + 1);
  result.leftCols(rows.cols()) = rows;
  return result;
}

double deviationOf(const MatrixXd &rows) {
  const double squares = (rows.rowwise() - rows.colwise().mean()).squaredNorm();
  return std::max(std::sqrt(squares / rows.rows()), 1e-9);
}

/// Weights that follow their gradient by Adam's rule, which needs no step size for each problem.
class Layer {
public:
  Layer(Eigen::Index inputs, Eigen::Index outputs, std::mt19937_64 &random)
      : weights(inputs + 1, outputs), pace(MatrixXd::Zero(inputs + 1, outputs)), spread(pace) {
    for (double &weight : weights.reshaped())
      weight = std::normal_distribution(0.0, 0.3)(random);
  }

  void descend(const MatrixXd &gradient, int step) {
    constexpr double rate = 0.03;
    pace = 0.9 * pace + 0.1 * gradient;
    spread = 0.99 * spread + 0.01 * gradient.cwiseAbs2();
    weights.array() -= rate * pace.array() / (1 - std::pow(0.9, step)) /
                       ((spread.array() / (1 - std::pow(0.99, step))).sqrt() + 1e-8);
  }

  MatrixXd weights; ///< The last row holds the biases.

private:
  MatrixXd pace, spread;
};

} // namespace

Predictor fitMean(const VectorXd &targets) {
  return [mean = targets.mean()](const MatrixXd &rows) -> VectorXd {
    return VectorXd::Constant(rows.rows(), mean);
  };
}

VectorXd ridgeWeights(const MatrixXd &rows, const VectorXd &targets, double ridge) {
  MatrixXd products = rows.transpose() * rows;
  products.diagonal().array() += ridge;
  return products.llt().solve(rows.transpose() * targets);
}

Predictor fitLinear(const MatrixXd &rows, const VectorXd &targets) {
  const Eigen::RowVectorXd centre = rows.colwise().mean();
  const double mean = targets.mean(), deviation = deviationOf(rows);
  const VectorXd weights =
      ridgeWeights(rows.rowwise() - centre, targets.array() - mean, 1e-8 * deviation * deviation);
  return [=](const MatrixXd &unseen) -> VectorXd {
    return ((unseen.rowwise() - centre) * weights).array() + mean;
  };
}

Predictor fitNetwork(const MatrixXd &rows, const VectorXd &targets, int neurons, uint64_t seed) {
  // Without decay, a network with more weights than samples would learn their noise.
  constexpr double decay = 0.03;
  constexpr int epochs = 300;
  const Eigen::RowVectorXd centre = rows.colwise().mean();
  const double scale = deviationOf(rows), mean = targets.mean(), deviation = deviationOf(targets);
  const MatrixXd inputs = withOnes((rows.rowwise() - centre) / scale);
  const VectorXd wanted = (targets.array() - mean) / deviation;

  std::mt19937_64 random(seed);
  Layer hidden(rows.cols(), neurons, random), output(neurons, 1, random);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    const MatrixXd active = (inputs * hidden.weights).array().tanh(), biased = withOnes(active);
    const MatrixXd errors = biased * output.weights - wanted;
    const MatrixXd blame = (errors * output.weights.topRows(neurons).transpose()).array() *
                           (1 - active.array().square());
    output.descend(biased.transpose() * errors + decay * output.weights, epoch);
    hidden.descend(inputs.transpose() * blame + decay * hidden.weights, epoch);
  }
  return [=, first = hidden.weights, second = output.weights](const MatrixXd &unseen) -> VectorXd {
    const MatrixXd active = (withOnes((unseen.rowwise() - centre) / scale) * first).array().tanh();
    return (withOnes(active) * second).array() * deviation + mean;
  };
}

Predictor fitOnComponents(const MatrixXd &rows, const VectorXd &targets, int neurons,
                          uint64_t seed) {
  const Pca project(rows);
  const MatrixXd components = project(rows);
  const Predictor model = components.cols() == 0 ? fitMean(targets)
                          : neurons == 0         ? fitLinear(components, targets)
                                                 : fitNetwork(components, targets, neurons, seed);
  return [=](const MatrixXd &unseen) { return model(project(unseen)); };
}

double correlation(const VectorXd &first, const VectorXd &second) {
  const VectorXd a = first.array() - first.mean(), b = second.array() - second.mean();
  const bool varies = a.norm() > 1e-12 * first.norm() && b.norm() > 1e-12 * second.norm();
  return varies ? a.dot(b) / (a.norm() * b.norm()) : 0;
}

std::vector<size_t> searchOrder(const VectorXd &speedups, double threshold, uint64_t seed) {
  std::vector<size_t> order(speedups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return speedups[index]; });
  const auto beyond = std::ranges::find_if(order, [&](size_t index) {
    return speedups[index] <= (1 - threshold) * speedups[order.front()];
  });
  std::shuffle(order.begin(), beyond, std::mt19937_64(seed));
  return order;
}

} // namespace ct
