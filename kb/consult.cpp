#include "kb/consult.h"

#include "model/ant_colony.h"
#include "model/clustering.h"
#include "model/pca.h"
#include "passes/recipe/catalogue.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace ct {
namespace {

constexpr size_t maxSequences = 30;

/// A row for each trained program and a last one for ours, over the features that all have. Rates
/// span orders of magnitude, and the root keeps one extreme program from flattening the rest.
Eigen::MatrixXd featureRows(const KnowledgeBase &base, Features features) {
  std::erase_if(features, [&](const auto &feature) {
    return llvm::any_of(
        base, [&](const auto &program) { return !program.features.contains(feature.first); });
  });
  Eigen::MatrixXd rows(base.size() + 1, features.size());
  for (const auto &[column, feature] : llvm::enumerate(features)) {
    for (const auto &[row, program] : llvm::enumerate(base))
      rows(row, column) = program.features.at(feature.first);
    rows(base.size(), column) = feature.second;
  }
  return rows.cwiseMax(0).cwiseSqrt();
}

/// The paper has 10 to 15 clusters for 61 programs; a smaller base keeps that proportion. Farthest
/// First gives an unusual program a cluster of its own, so the count falls until ours has company.
std::vector<size_t> clusterOfLast(const Eigen::MatrixXd &points, std::vector<size_t> programs) {
  for (int count = std::clamp<int>(programs.size() / 5, 2, 15); count > 1; --count) {
    const std::vector<int> clusters = farthestFirst(points, count);
    if (llvm::count(clusters, clusters.back()) > 1) {
      std::erase_if(programs, [&](size_t program) { return clusters[program] != clusters.back(); });
      break;
    }
  }
  return programs;
}

void addOnce(std::vector<Recipe> &recipes, const Recipe &recipe) {
  if (!llvm::is_contained(recipes, recipe))
    recipes.push_back(recipe);
}

std::vector<int> passesOf(const Recipe &recipe) {
  std::vector<int> passes;
  for (const Choice &choice : recipe)
    if (const Entry *entry = findEntry(choice.entry); entry->kind == Entry::Pass)
      passes.push_back(static_cast<int>(entry - catalogue().data()));
  return passes;
}

Recipe reorder(const Recipe &original, const std::vector<std::vector<int>> &sequences,
               uint64_t seed) {
  const Recipe recipe = normalised(original); // Its passes come last.
  const std::vector<int> passes = passesOf(recipe);
  const size_t settings = recipe.size() - passes.size();
  Recipe result(recipe.begin(), recipe.begin() + settings);
  for (const int position : antColonyOrder(pairCosts(sequences, passes), seed))
    result.push_back(recipe[settings + position]);
  return result;
}

} // namespace

Advice consult(const KnowledgeBase &base, const Features &features, uint64_t seed) {
  const Eigen::MatrixXd points = principalComponents(featureRows(base, features));
  std::vector<size_t> programs(base.size());
  std::iota(programs.begin(), programs.end(), 0);
  std::ranges::stable_sort(programs, {}, [&](size_t program) {
    return (points.row(program) - points.row(base.size())).squaredNorm();
  });

  Advice advice;
  for (const size_t program : programs)
    for (const Sequence &sequence : base[program].sequences)
      addOnce(advice.nearestFirst, sequence.recipe);

  const std::vector<size_t> cluster = clusterOfLast(points, programs);
  std::vector<std::vector<int>> sequences;
  for (size_t rank = 0; rank < maxSequences; ++rank)
    for (const size_t program : cluster)
      if (rank < base[program].sequences.size()) {
        const Recipe &recipe = base[program].sequences[rank].recipe;
        sequences.push_back(passesOf(recipe));
        if (advice.fromCluster.size() < maxSequences)
          addOnce(advice.fromCluster, recipe);
      }
  for (const size_t program : cluster)
    advice.cluster.push_back(base[program].name);
  for (const Recipe &recipe : advice.fromCluster)
    advice.reordered.push_back(reorder(recipe, sequences, seed));
  return advice;
}

} // namespace ct
