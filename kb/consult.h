#pragma once

#include "kb/neighbours.h"

namespace ct {

/// What the knowledge base suggests for a program. Every recipe in it fits this catalogue.
struct Advice {
  std::vector<std::string> cluster; ///< The similar programs, nearest first.
  /// Where each program lies, by name. Ours has the empty one.
  std::map<std::string, std::pair<double, double>> places;
  /// The L distinct recipes of those programs, each program's best first.
  std::vector<Recipe> fromCluster;
  /// The same L, with their passes in the ant colony's order.
  std::vector<Recipe> reordered;
  /// Every recipe of the base, by the distance of its program.
  std::vector<Recipe> nearestFirst;
  /// Purini and Jain's ten recipes that cover the base's programs, whatever ours is like.
  std::vector<Recipe> best10;
  /// The same for programs like ours: each is the likeliest to gain where those before it did not.
  std::vector<Recipe> promising;

  /// The 2L candidates.
  std::vector<Recipe> hybrid() const;
};

/// The deployment stage of Xavier and da Silva: PCA, clustering, then the ant colony.
Advice consult(const KnowledgeBase &base, const Features &features, uint64_t seed,
               const Clustering &clustering = {});

} // namespace ct
