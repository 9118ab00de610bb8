#pragma once

#include <Eigen/Core>

#include <random>

namespace ct {

/// Entries are uniform in [0, 1).
inline Eigen::MatrixXd randomMatrix(int rows, int columns, unsigned seed) {
  std::mt19937 random(seed);
  Eigen::MatrixXd matrix(rows, columns);
  for (double &entry : matrix.reshaped())
    entry = static_cast<double>(random()) * 0x1p-32;
  return matrix;
}

} // namespace ct
