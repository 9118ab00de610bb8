#include "driver/strategy/encoding.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

std::string classOf(const std::string &feature) {
  return feature.substr(0, feature.find('.'));
}

} // namespace

Eigen::MatrixXd relativeFeatures(const std::vector<CodeFeatures> &sketches,
                                 const CodeFeatures &baseline) {
  std::map<std::string, double> totals;
  for (const auto &[name, value] : baseline)
    totals[classOf(name)] += value;
  CodeFeatures columns = baseline;
  for (const CodeFeatures &sketch : sketches)
    for (const auto &[name, value] : sketch)
      columns.try_emplace(name, 0);

  Eigen::MatrixXd rows(std::ssize(sketches), std::ssize(columns));
  for (const auto &[column, feature] : llvm::enumerate(columns)) {
    const auto &[name, before] = feature;
    const double floor = 1 + 0.01 * totals[classOf(name)];
    for (const auto &[row, sketch] : llvm::enumerate(sketches))
      rows(row, column) =
          std::log(((sketch.contains(name) ? sketch.at(name) : 0) + floor) / (before + floor));
  }
  return rows;
}

} // namespace ct
