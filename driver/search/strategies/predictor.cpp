// The search of Dubach et al., section 7: run a few random candidates, learn their speedups from
// the features of their code, rank many more without running them, and run those in order.

#include "driver/search/strategies/encoding.h"
#include "driver/search/strategies/moves.h"
#include "driver/search/strategies/strategies.h"
#include "model/regression.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

constexpr size_t maxSamples = 64, poolSize = 500;
constexpr int neurons = 5;

class Predicting : public Strategy {
public:
  explicit Predicting(SearchInputs given)
      : inputs(std::move(given)), moves(inputs.code, inputs.seed),
        samples(predictorSamples(inputs.evaluations)) {}

  llvm::Error prepare(CandidateSet &tried, double progress, Deadline deadline) override {
    if (ranked || (tried.race.size() < samples && progress < 0.3))
      return llvm::Error::success();
    // Half of the time that is left is for estimating, and half for running.
    CT_TRY(candidates, rankPool(tried, deadline - (deadline - tried.evaluator.now()) / 2));
    ranked = makeListed(std::move(candidates));
    return llvm::Error::success();
  }

  std::optional<Candidate> propose(const CandidateSet &tried, double progress) override {
    if (ranked)
      if (std::optional<Candidate> candidate = ranked->propose(tried, progress))
        return candidate;
    return moves.randomCandidate();
  }

private:
  llvm::Expected<std::vector<Candidate>> rankPool(CandidateSet &tried, Deadline deadline) {
    std::vector<Candidate> candidates = tried.timedCandidates();
    const size_t timed = candidates.size();
    while (candidates.size() < timed + poolSize)
      candidates.push_back(moves.randomCandidate());
    CT_TRY(estimates, tried.evaluator.estimate(candidates, deadline));
    if (!estimates.front())
      return std::vector<Candidate>();

    std::vector<CodeFeatures> rows;
    std::vector<double> speedups;
    std::vector<Candidate> pool;
    for (const auto &[index, candidate, estimate] : llvm::enumerate(candidates, estimates)) {
      if (!estimate || (index >= timed && tried.hasTried(candidate)))
        continue;
      rows.push_back(*estimate);
      if (index < timed)
        speedups.push_back(std::exp(tried.race.gain(*tried.buildOf(candidate))));
      else
        pool.push_back(candidate);
    }
    std::vector<Candidate> order;
    for (const size_t index : predictedOrder(rows, speedups, inputs.threshold, inputs.seed))
      order.push_back(pool[index]);
    return order;
  }

  SearchInputs inputs;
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

std::unique_ptr<Strategy> makePredictor(const SearchInputs &inputs) {
  return std::make_unique<Predicting>(inputs);
}

} // namespace ct
