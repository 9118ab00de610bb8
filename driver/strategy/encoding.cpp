#include "driver/strategy/encoding.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

std::string classOf(const std::string &feature) {
  return feature.substr(0, feature.find('.'));
}

double shareOf(const Choice &choice, const HotUnit &unit, const HotCode &code) {
  const std::vector<FunctionProfile> &functions = unit.profile.functions;
  const auto function = std::ranges::find(functions, choice.function, &FunctionProfile::name);
  return function == functions.end() ? unit.share : function->cost / code.totalCost;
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
  // Standardising would blow up a feature that differs by a trifle in the training rows.
  return (rows * 50).array().round() / 50;
}

Eigen::MatrixXd encodeChoices(const std::vector<Plan> &plans, const HotCode &code) {
  using Column = std::pair<size_t, Choice>;
  std::map<Column, Eigen::VectorXd> columns;
  const auto add = [&](const Column &column, size_t row, double amount) {
    columns.try_emplace(column, Eigen::VectorXd::Zero(std::ssize(plans))).first->second[row] +=
        amount;
  };
  for (const auto &[row, plan] : llvm::enumerate(plans)) {
    add({}, row, plan.merged ? 5 : 0);
    for (const auto &[unit, recipe] : llvm::enumerate(plan.recipes))
      for (const Choice &choice : recipe) {
        const double amount =
            (1 + findEntry(choice.entry)->weight) * shareOf(choice, code.units[unit], code) / 2;
        add({0, {choice.entry}}, row, amount);
        add({unit, choice}, row, amount);
      }
  }
  Eigen::MatrixXd rows(std::ssize(plans), std::ssize(columns));
  for (const auto &[index, column] : llvm::enumerate(columns))
    rows.col(index) = column.second;
  return rows;
}

} // namespace ct
