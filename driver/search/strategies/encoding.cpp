#include "driver/search/strategies/encoding.h"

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

Eigen::MatrixXd relativeFeatures(const std::vector<CodeFeatures> &estimates,
                                 const CodeFeatures &baseline) {
  std::map<std::string, double> totals;
  for (const auto &[name, value] : baseline)
    totals[classOf(name)] += value;
  CodeFeatures columns = baseline;
  for (const CodeFeatures &estimate : estimates)
    for (const auto &[name, value] : estimate)
      columns.try_emplace(name, 0);

  Eigen::MatrixXd rows(std::ssize(estimates), std::ssize(columns));
  for (const auto &[column, feature] : llvm::enumerate(columns)) {
    const auto &[name, before] = feature;
    const double floor = 1 + 0.01 * totals[classOf(name)];
    for (const auto &[row, estimate] : llvm::enumerate(estimates))
      rows(row, column) =
          std::log(((estimate.contains(name) ? estimate.at(name) : 0) + floor) / (before + floor));
  }
  // Standardising would blow up a feature that differs by a trifle in the training rows.
  return (rows * 50).array().round() / 50;
}

Eigen::MatrixXd encodeChoices(const std::vector<Candidate> &candidates, const HotCode &code) {
  using Column = std::pair<HotUnitId, Choice>;
  std::map<Column, Eigen::VectorXd> columns;
  const auto add = [&](const Column &column, size_t row, double amount) {
    columns.try_emplace(column, Eigen::VectorXd::Zero(std::ssize(candidates))).first->second[row] +=
        amount;
  };
  for (const auto &[row, candidate] : llvm::enumerate(candidates)) {
    add({}, row, candidate.merged ? 5 : 0);
    for (const auto &[unit, recipe] : candidate.recipes.entries())
      for (const Choice &choice : recipe) {
        const double amount =
            (1 + findEntry(choice.entry)->weight) * shareOf(choice, code.units[unit], code) / 2;
        add({hottestUnit, {choice.entry}}, row, amount);
        add({unit, choice}, row, amount);
      }
  }
  Eigen::MatrixXd rows(std::ssize(candidates), std::ssize(columns));
  for (const auto &[index, column] : llvm::enumerate(columns))
    rows.col(index) = column.second;
  return rows;
}

} // namespace ct
