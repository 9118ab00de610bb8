#include "kb/consult.h"

#include "model/ant_colony.h"
#include "model/covering.h"
#include "passes/recipe/catalogue.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <set>

namespace ct {
namespace {

constexpr size_t maxAdvised = 30;

std::vector<int> passesOf(const Recipe &recipe) {
  std::vector<int> passes;
  for (const Choice &choice : recipe)
    if (const Entry *entry = findEntry(choice.entry); entry->kind == Entry::Pass)
      passes.push_back(static_cast<int>(entry - catalogue().data()));
  return passes;
}

Recipe reorder(const Recipe &recipe, const std::vector<std::vector<int>> &sequences,
               uint64_t seed) {
  // A recipe's passes come last.
  const std::vector<int> passes = passesOf(recipe);
  const size_t settings = recipe.size() - passes.size();
  Recipe result(recipe.begin(), recipe.begin() + settings);
  for (const int position : antColonyOrder(pairCosts(sequences, passes), seed))
    result.push_back(recipe[settings + position]);
  return result;
}

/// The usable recipes of these programs, each program's best first.
std::vector<Recipe> recipesByRank(const KnowledgeBase &base, const std::vector<size_t> &programs) {
  std::vector<Recipe> recipes;
  for (size_t rank = 0; rank < maxAdvised; ++rank)
    for (const size_t program : programs)
      if (rank < base[program].sequences.size())
        recipes.push_back(usablePart(base[program].sequences[rank].recipe));
  return recipes;
}

std::vector<Recipe> distinct(std::vector<Recipe> recipes) {
  std::set<Recipe> seen = {{}};
  std::erase_if(recipes, [&](const Recipe &recipe) { return !seen.insert(recipe).second; });
  return recipes;
}

/// A program that was not measured with a recipe is taken to gain nothing from it.
std::vector<Recipe> bestTen(const KnowledgeBase &base, const Eigen::VectorXd &weights) {
  const std::vector<Recipe> recipes = probes(base);
  std::map<std::string, size_t> columns;
  for (const auto &[column, recipe] : llvm::enumerate(recipes))
    columns[keyOf(recipe)] = column;
  Eigen::MatrixXd gains = Eigen::MatrixXd::Zero(std::ssize(base), std::ssize(recipes));
  for (const auto &[row, program] : llvm::enumerate(base)) {
    std::map<std::string, double> speedups = program.reactions;
    for (const Sequence &sequence : program.sequences)
      speedups[keyOf(sequence.recipe)] = sequence.speedup;
    for (const auto &[key, speedup] : speedups)
      if (speedup > 1 && columns.contains(key))
        gains(row, columns[key]) = std::log(speedup);
  }
  std::vector<Recipe> chosen;
  for (const int column : coveringSet(gains, weights, 10))
    chosen.push_back(recipes[column]);
  return chosen;
}

} // namespace

std::vector<Recipe> Advice::hybrid() const {
  std::vector<Recipe> recipes = fromCluster;
  llvm::append_range(recipes, reordered);
  return recipes;
}

Advice consult(const KnowledgeBase &whole, const Features &features, uint64_t seed,
               const Clustering &clustering) {
  // A cluster of programs that gained nothing would have nothing to offer.
  KnowledgeBase base = whole;
  std::erase_if(base, [](const TrainedProgram &program) { return program.sequences.empty(); });
  const Neighbours neighbours = findNeighbours(base, features, clustering);

  // Weights fall with the rank, and a program's counts less the more it has to gain: one that gains
  // tenfold must not outvote all its neighbours.
  Eigen::VectorXd likeness(std::ssize(base));
  for (const auto &[rank, program] : llvm::enumerate(neighbours.nearestFirst))
    likeness[program] =
        1 / (2.0 + rank) / (0.1 + std::log(std::max(base[program].sequences.front().speedup, 1.0)));
  Advice advice{.best10 = bestTen(whole, Eigen::VectorXd::Ones(std::ssize(whole))),
                .promising = bestTen(base, likeness)};
  for (const size_t program : neighbours.nearestFirst)
    llvm::append_range(advice.nearestFirst, recipesByRank(base, {program}));
  advice.nearestFirst = distinct(std::move(advice.nearestFirst));
  for (const size_t program : neighbours.cluster)
    advice.cluster.push_back(base[program].name);
  for (const auto &[program, place] : llvm::zip(base, neighbours.places))
    advice.places[program.name] = place;
  advice.places[""] = neighbours.places.back();

  const std::vector<Recipe> offered = recipesByRank(base, neighbours.cluster);
  advice.fromCluster = distinct(offered);
  advice.fromCluster.resize(std::min(advice.fromCluster.size(), maxAdvised));
  std::vector<std::vector<int>> sequences;
  llvm::transform(offered, std::back_inserter(sequences), passesOf);
  for (const Recipe &recipe : advice.fromCluster)
    advice.reordered.push_back(reorder(recipe, sequences, seed));
  return advice;
}

} // namespace ct
