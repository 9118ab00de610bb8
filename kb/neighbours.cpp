#include "kb/neighbours.h"

#include "model/clustering.h"
#include "model/pca.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>
#include <ranges>

namespace ct {
namespace {

constexpr std::pair<const char *, std::vector<int> (*)(const Eigen::MatrixXd &, int)> methods[] = {
    {"farthest-first", farthestFirst}, {"k-means", kMeans}, {"em", expectationMaximisation}};

/// The nearest programs are all that can share a cluster with ours, and bound the time it takes.
constexpr size_t maxClustered = 128;

/// A row for each trained program and a last one for ours, over those of our features that most
/// programs have. One that lacks a feature is taken to be average in it. Rates span orders of
/// magnitude, and the root keeps one extreme program from flattening the rest.
Eigen::MatrixXd featureRows(const KnowledgeBase &base, const Features &features) {
  Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(std::ssize(base) + 1, std::ssize(features));
  for (const auto &[index, feature] : llvm::enumerate(features)) {
    Eigen::ArrayXd column = Eigen::ArrayXd::Constant(rows.rows(), -1);
    for (const auto &[row, program] : llvm::enumerate(base))
      if (const auto found = program.features.find(feature.first); found != program.features.end())
        column[row] = std::sqrt(found->second);
    column[std::ssize(base)] = std::sqrt(feature.second);
    if (const double known = (column >= 0).count(); known - 1 > 0.5 * base.size())
      rows.col(index) = (column >= 0).select(column, column.max(0).sum() / known);
  }
  return rows;
}

/// The clusters of the count in the range with the best silhouette. The first row is ours, and a
/// count counts only if that has company; if none does, fewer clusters are tried.
std::vector<int> clustersOf(const Eigen::MatrixXd &points, const Clustering &clustering) {
  const auto *method =
      llvm::find_if(methods, [&](const auto &row) { return clustering.method == row.first; });
  const double scale = std::min(1.0, (points.rows() - 1) / 61.0);
  std::vector<int> best(points.rows(), 0);
  std::optional<double> bestScore;
  for (int count = std::max(2, static_cast<int>(scale * clustering.most));
       count > 1 && (count >= scale * clustering.fewest || !bestScore); --count) {
    std::vector<int> clusters = method->second(points, count);
    if (llvm::count(clusters, clusters.front()) == 1)
      continue;
    if (const double score = silhouette(points, clusters); !bestScore || score > *bestScore) {
      bestScore = score;
      best = std::move(clusters);
    }
  }
  return best;
}

} // namespace

std::vector<std::string> clusteringMethods() {
  return methods | std::views::keys | std::ranges::to<std::vector<std::string>>();
}

Neighbours findNeighbours(const KnowledgeBase &base, const Features &features,
                          const Clustering &clustering) {
  Eigen::MatrixXd points = principalComponents(featureRows(base, features));
  if (points.cols() == 0)
    points.setZero(points.rows(), 1);
  Neighbours neighbours{std::vector<size_t>(base.size())};
  std::iota(neighbours.nearestFirst.begin(), neighbours.nearestFirst.end(), 0);
  std::ranges::stable_sort(neighbours.nearestFirst, {}, [&](size_t program) {
    return (points.row(program) - points.row(std::ssize(base))).squaredNorm();
  });

  std::vector<size_t> rows = {base.size()};
  llvm::append_range(rows, llvm::ArrayRef(neighbours.nearestFirst).take_front(maxClustered));
  const std::vector<int> clusters = clustersOf(points(rows, Eigen::all), clustering);
  for (size_t row = 1; row < rows.size(); ++row)
    if (clusters[row] == clusters.front())
      neighbours.cluster.push_back(rows[row]);
  for (const auto point : points.rowwise())
    neighbours.places.emplace_back(point[0], point.size() > 1 ? point[1] : 0);
  return neighbours;
}

} // namespace ct
