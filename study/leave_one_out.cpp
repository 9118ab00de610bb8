#include "study/leave_one_out.h"

#include "kb/consult.h"
#include "support/format.h"
#include "support/process.h"

#include <cmath>
#include <random>

namespace ct {
namespace {

/// The baseline stays if nothing beats it.
double bestGain(const TrainedProgram &program, const KnowledgeBase &base,
                llvm::ArrayRef<size_t> advisers) {
  double best = 1;
  for (const size_t adviser : advisers)
    if (const auto reaction = program.reactions.find(keyOf(base[adviser].sequences.front().recipe));
        reaction != program.reactions.end())
      best = std::max(best, reaction->second);
  return std::log(best);
}

std::string rowFor(const KnowledgeBase &base, const Clustering &clustering) {
  constexpr int draws = 200;
  std::mt19937_64 random(1);
  double byCluster = 0, byChance = 0, sizes = 0, slowest = 0;
  int wins = 0, losses = 0;
  for (const TrainedProgram &program : base) {
    KnowledgeBase others = base;
    std::erase_if(others, [&](const TrainedProgram &other) {
      return other.name == program.name || other.sequences.empty();
    });
    const Instant start = currentTime();
    consult(others, program.features, 1, clustering);
    slowest = std::max(slowest, (currentTime() - start).count());

    auto [pool, cluster, places] = findNeighbours(others, program.features, clustering);
    const double gain = bestGain(program, others, cluster);
    double chance = 0;
    for (int draw = 0; draw < draws; ++draw) {
      std::ranges::shuffle(pool, random);
      chance += bestGain(program, others, llvm::ArrayRef(pool).take_front(cluster.size())) / draws;
    }
    byCluster += gain;
    byChance += chance;
    sizes += cluster.size();
    wins += gain > chance + 0.01;
    losses += gain < chance - 0.01;
  }
  return formatText("| {}, {}-{} | {:.1f} | {:.3f} | {:.3f} | {} | {} | {:.0f} ms |\n",
                    clustering.method, clustering.fewest, clustering.most, sizes / base.size(),
                    std::exp(byCluster / base.size()), std::exp(byChance / base.size()), wins,
                    losses, 1000 * slowest);
}

} // namespace

std::string leaveOneOut(const KnowledgeBase &base) {
  std::string text =
      "| Clustering | Programs in the cluster | Their recipes | As many at random | "
      "Better by 1% | Worse by 1% | Slowest advice |\n|---|---|---|---|---|---|---|\n";
  for (const std::string &method : clusteringMethods())
    text += rowFor(base, {method}) + rowFor(base, {method, 30, 35});
  return text;
}

} // namespace ct
