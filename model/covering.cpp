#include "model/covering.h"

namespace ct {

std::vector<int> coveringSet(const Eigen::MatrixXd &gains, const Eigen::VectorXd &rowWeights,
                             size_t count) {
  std::vector<int> chosen;
  Eigen::VectorXd best = Eigen::VectorXd::Zero(gains.rows());
  while (gains.size() > 0 && chosen.size() < count) {
    const Eigen::RowVectorXd added = rowWeights.transpose() * (gains.colwise() - best).cwiseMax(0);
    int column = 0;
    if (added.maxCoeff(&column) <= 0)
      break;
    chosen.push_back(column);
    best = best.cwiseMax(gains.col(column));
  }
  return chosen;
}

} // namespace ct
