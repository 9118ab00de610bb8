#pragma once

#include "kb/base.h"

namespace ct {

/// What the knowledge base suggests for a program.
struct Advice {
  std::vector<std::string> cluster; ///< The similar programs, nearest first.
  /// The L distinct recipes of those programs, each program's best first.
  std::vector<Recipe> fromCluster;
  /// The same L, with their passes in the ant colony's order.
  std::vector<Recipe> reordered;
  /// Every recipe of the base, by the distance of its program.
  std::vector<Recipe> nearestFirst;
};

/// The deployment stage of Xavier and da Silva: PCA, Farthest First, then the ant colony.
Advice consult(const KnowledgeBase &base, const Features &features, uint64_t seed);

} // namespace ct
