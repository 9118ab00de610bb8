// The search of Dubach et al., section 7: run a few random candidates, learn their speedups from
// the features of their code, rank many more without running them, and run those in order.

#include "driver/strategy/encoding.h"
#include "driver/strategy/moves.h"
#include "driver/strategy/strategy.h"
#include "model/regression.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

constexpr size_t maxSamples = 64, poolSize = 500;
constexpr int neurons = 5;

class Predicting : public Strategy {
public:
  explicit Predicting(Briefing given)
      : briefing(std::move(given)), moves(briefing.code, briefing.seed),
        samples(predictorSamples(briefing.evaluations)) {}

  llvm::Error prepare(Contest &contest, double progress, double deadline) override {
    if (ranked || (contest.race.size() < samples && progress < 0.3))
      return llvm::Error::success();
    // Half of the time that is left is for sketching, and half for running.
    CT_TRY(plans, rankPool(contest, (contest.arena.now() + deadline) / 2));
    ranked = makeListed(std::move(plans));
    return llvm::Error::success();
  }

  std::optional<Plan> propose(const Contest &contest, double progress) override {
    if (ranked)
      if (std::optional<Plan> plan = ranked->propose(contest, progress))
        return plan;
    return moves.randomPlan();
  }

private:
  llvm::Expected<std::vector<Plan>> rankPool(Contest &contest, double deadline) {
    std::vector<Plan> plans = contest.timedPlans();
    const size_t timed = plans.size();
    while (plans.size() < timed + poolSize)
      plans.push_back(moves.randomPlan());
    CT_TRY(sketches, contest.arena.sketch(plans, deadline));
    if (!sketches.front())
      return std::vector<Plan>();

    std::vector<CodeFeatures> rows;
    std::vector<double> speedups;
    std::vector<Plan> pool;
    for (const auto &[index, plan, sketch] : llvm::enumerate(plans, sketches)) {
      if (!sketch || (index >= timed && contest.hasTried(plan)))
        continue;
      rows.push_back(*sketch);
      if (index < timed)
        speedups.push_back(std::exp(contest.race.gain(*contest.buildOf(plan))));
      else
        pool.push_back(plan);
    }
    std::vector<Plan> order;
    for (const size_t index : predictedOrder(rows, speedups, briefing.threshold, briefing.seed))
      order.push_back(pool[index]);
    return order;
  }

  Briefing briefing;
  Moves moves;
  size_t samples;
  std::unique_ptr<Strategy> ranked;
};

} // namespace

size_t predictorSamples(size_t evaluations) {
  return std::clamp<size_t>(evaluations / 4, 2, maxSamples);
}

std::vector<size_t> predictedOrder(const std::vector<CodeFeatures> &code,
                                   const std::vector<double> &speedups, double threshold,
                                   uint64_t seed) {
  const Eigen::MatrixXd features = relativeFeatures(code, code.front());
  const Eigen::VectorXd targets = Eigen::VectorXd::Map(speedups.data(), std::ssize(speedups));
  const Predictor predict =
      fitOnComponents(features.topRows(targets.size()), targets, neurons, seed);
  return searchOrder(predict(features.bottomRows(features.rows() - targets.size())), threshold,
                     seed);
}

std::unique_ptr<Strategy> makePredictor(const Briefing &briefing) {
  return std::make_unique<Predicting>(briefing);
}

} // namespace ct
