#include "study/predictors.h"

#include "driver/report/chart.h"
#include "driver/search/strategies/encoding.h"
#include "model/regression.h"
#include "support/format.h"
#include "support/parallel.h"

#include <numeric>
#include <random>

namespace ct {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Rows = std::vector<size_t>;

constexpr int samplings = 50;
constexpr size_t sizes[] = {8, 16, 32, 64, 128}, leastUnseen = 30;

/// A table as each model takes it.
struct Data {
  explicit Data(const Table &table) : table(table), speedups(std::ssize(table.rows)) {
    std::vector<CodeFeatures> ours;
    bits = MatrixXd::Zero(speedups.size(), std::ssize(catalogue()));
    for (const auto &[index, row] : llvm::enumerate(table.rows)) {
      speedups[index] = std::sqrt(row.first * row.second);
      ours.push_back(row.code);
      for (const auto &[column, entry] : llvm::enumerate(catalogue()))
        bits(index, column) = uses(row.candidate, entry.name);
    }
    all = relativeFeatures(ours, ours.front());
    for (CodeFeatures &features : ours)
      std::erase_if(features, [](const auto &feature) {
        return llvm::StringRef(feature.first).starts_with(cpuFeaturePrefix);
      });
    papers = relativeFeatures(ours, ours.front());
    withSignature.resize(bits.rows(), bits.cols() + std::ssize(table.reactions));
    withSignature << bits,
        Eigen::RowVectorXd::Map(table.reactions.data(), std::ssize(table.reactions))
            .replicate(bits.rows(), 1);
  }

  Estimated estimated(const Rows &rows) const {
    Estimated result;
    for (const size_t row : rows) {
      result.candidates.push_back(table.rows[row].candidate);
      result.code.push_back(table.rows[row].code);
    }
    return result;
  }

  const Table &table;
  VectorXd speedups;
  MatrixXd papers, all, bits, withSignature;
  VectorXd byReactions; ///< Predicted by a network that was trained on the other programs.
};

void predictByReactions(std::vector<Data> &programs) {
  for (Data &program : programs) {
    MatrixXd rows(0, program.withSignature.cols());
    VectorXd targets;
    for (const Data &other : programs)
      if (&other != &program) {
        const Eigen::Index count = std::min<Eigen::Index>(128, other.speedups.size());
        rows.conservativeResize(rows.rows() + count, Eigen::NoChange);
        targets.conservativeResize(rows.rows());
        rows.bottomRows(count) = other.withSignature.topRows(count);
        targets.tail(count) = other.speedups.head(count);
      }
    program.byReactions = (programs.size() > 1 ? fitNetwork(rows, targets, 5, 1)
                                               : fitMean(VectorXd::Ones(1)))(program.withSignature);
  }
}

using Model = std::function<VectorXd(const Data &, const Rows &known, const Rows &unseen)>;

Model onComponents(MatrixXd Data::*features, int neurons) {
  return [=](const Data &data, const Rows &known, const Rows &unseen) {
    return fitOnComponents((data.*features)(known, Eigen::all), data.speedups(known), neurons,
                           known.back())((data.*features)(unseen, Eigen::all));
  };
}

const std::pair<const char *, Model> models[] = {
    {"Mean",
     [](const Data &data, const Rows &known, const Rows &unseen) {
       return fitMean(data.speedups(known))(data.bits(unseen, Eigen::all));
     }},
    {"Sequence encoding",
     [](const Data &data, const Rows &known, const Rows &unseen) {
       return fitNetwork(data.bits(known, Eigen::all), data.speedups(known), 5,
                         known.back())(data.bits(unseen, Eigen::all));
     }},
    {"Reactions",
     [](const Data &data, const Rows &, const Rows &unseen) -> VectorXd {
       return data.byReactions(unseen);
     }},
    {"Paper's features, linear", onComponents(&Data::papers, 0)},
    {"Paper's features, 1 neuron", onComponents(&Data::papers, 1)},
    {"Paper's features, 5 neurons", onComponents(&Data::papers, 5)},
    {"All features, 5 neurons", onComponents(&Data::all, 5)},
    {"Gaussian process", [](const Data &data, const Rows &known, const Rows &unseen) -> VectorXd {
       return predictGains(data.table.code, data.estimated(known),
                           data.speedups(known).array().log(),
                           VectorXd::Constant(std::ssize(known), 1e-4), data.estimated(unseen))
           .mean.array()
           .exp();
     }}};

/// Its rows are the correlation, the mean absolute error, and the correlation within 20% of the
/// baseline; it has a column for each sampling.
MatrixXd scoresOf(const Model &model, const Data &data, size_t size) {
  MatrixXd scores(3, samplings);
  llvm::parallelFor(0, samplings, [&](size_t sampling) {
    auto score = scores.col(sampling);
    Rows rows(data.speedups.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::shuffle(rows.begin() + 1, rows.end(), std::mt19937_64(size * samplings + sampling));
    const Rows known(rows.begin(), rows.begin() + size + 1),
        unseen(rows.begin() + size + 1, rows.end());
    const VectorXd predicted = model(data, known, unseen), measured = data.speedups(unseen);
    Rows close;
    for (size_t row = 0; row < unseen.size(); ++row)
      if (std::abs(measured[row] - 1) <= 0.2)
        close.push_back(row);
    score << correlation(predicted, measured), (predicted - measured).cwiseAbs().mean(),
        close.empty() ? 0 : correlation(predicted(close), measured(close));
  });
  return scores;
}

/// The correlation of a perfect model with our measurements, by Spearman and Brown's formula.
double ceilingOf(const Table &table) {
  VectorXd first(std::ssize(table.rows)), second(first.size());
  for (const auto &[index, row] : llvm::enumerate(table.rows)) {
    first[index] = row.first;
    second[index] = row.second;
  }
  const double halves = std::max(correlation(first, second), 0.0);
  return std::sqrt(2 * halves / (1 + halves));
}

} // namespace

llvm::Expected<std::string> comparePredictors(llvm::ArrayRef<std::string> files, const Path &plot) {
  std::vector<Table> tables(files.size());
  for (auto [table, file] : llvm::zip(tables, files))
    CT_CHECK(readTable(file).moveInto(table));
  std::vector<Data> programs(tables.begin(), tables.end());
  predictByReactions(programs);
  std::string text = "| Model | Samples | Programs | Correlation | Deviation | Mean absolute error "
                     "| Correlation within 20% |\n|---|---|---|---|---|---|---|\n";
  std::vector<Series> curves;
  for (const auto &[name, model] : models) {
    curves.push_back({name});
    for (const size_t size : sizes) {
      Eigen::Vector3d sums = Eigen::Vector3d::Zero();
      double deviations = 0;
      int count = 0;
      for (const Data &data : programs)
        if (data.table.rows.size() > size + leastUnseen) {
          const MatrixXd scores = scoresOf(model, data, size);
          sums += scores.rowwise().mean();
          deviations += std::sqrt((scores.row(0).array() - scores.row(0).mean()).square().mean());
          ++count;
        }
      if (count == 0)
        continue;
      curves.back().points.push_back({static_cast<double>(size), sums[0] / count});
      text +=
          formatText("| {} | {} | {} | {:.2f} | {:.2f} | {:.3f} | {:.2f} |\n", name, size, count,
                     sums[0] / count, deviations / count, sums[1] / count, sums[2] / count);
    }
  }
  CT_CHECK(writeFile(plot, drawChart({"samples", true}, {"correlation"}, curves)));
  double ceiling = 0;
  for (const Table &table : tables)
    ceiling += ceilingOf(table) / tables.size();
  return text + formatText("\nNoise limits the correlation to {:.2f}.\n", ceiling);
}

} // namespace ct
