#pragma once

#include "kb/base.h"

namespace ct {

struct Clustering {
  std::string method = "farthest-first";
  int fewest = 10, most = 15; ///< Clusters, for a base of the paper's 61 programs or more.
};

std::vector<std::string> clusteringMethods();

/// Where a program lies among those of a base, which are given by their positions in it.
struct Neighbours {
  std::vector<size_t> nearestFirst; ///< All of them.
  std::vector<size_t> cluster;      ///< Those in its cluster, nearest first.
  /// Each one's first two principal components, and last our own.
  std::vector<std::pair<double, double>> places;
};

Neighbours findNeighbours(const KnowledgeBase &base, const Features &features,
                          const Clustering &clustering = {});

} // namespace ct
