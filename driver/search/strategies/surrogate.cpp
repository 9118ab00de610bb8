#include "driver/search/strategies/surrogate.h"

#include "driver/search/strategies/encoding.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

/// The estimate knows nothing of branch misses or of the code generator, so it is half believed.
constexpr double trustInEstimate = 0.5;
/// The model's cost grows with the cube of this.
constexpr size_t maxTimed = 128;

Eigen::VectorXd estimatedGains(const std::vector<CodeFeatures> &code) {
  const auto cycles = [](const CodeFeatures &features) {
    return 1 + (features.contains(estimatedCycles) ? features.at(estimatedCycles) : 0);
  };
  Eigen::VectorXd gains(std::ssize(code));
  for (const auto &[row, features] : llvm::enumerate(code))
    gains[row] = std::clamp(std::log(cycles(code.front()) / cycles(features)), -3.0, 3.0);
  return gains;
}

} // namespace

GaussianProcess::Prediction predictGains(const HotCode &code, const Estimated &timed,
                                         const Eigen::VectorXd &gains, const Eigen::VectorXd &noise,
                                         const Estimated &unseen) {
  Estimated all = timed;
  llvm::append_range(all.candidates, unseen.candidates);
  llvm::append_range(all.code, unseen.code);
  const Eigen::VectorXd prior = trustInEstimate * estimatedGains(all.code);
  Views known, asked;
  for (const Eigen::MatrixXd &view :
       {Eigen::MatrixXd(0.02 * encodeChoices(all.candidates, code)),
        Eigen::MatrixXd(0.05 * relativeFeatures(all.code, all.code.front())),
        Eigen::MatrixXd(0.5 * prior)}) {
    known.emplace_back(view.topRows(gains.size()));
    asked.emplace_back(view.bottomRows(std::ssize(unseen.candidates)));
  }
  GaussianProcess::Prediction prediction =
      GaussianProcess(known, gains - prior.head(gains.size()), noise).predict(asked);
  prediction.mean += prior.tail(prediction.mean.size());
  return prediction;
}

GaussianProcess::Prediction predictGains(const CandidateSet &tried, const HotCode &code,
                                         const Estimated &timed, const Estimated &unseen) {
  Eigen::VectorXd gains(std::ssize(timed.candidates)), noise(gains.size());
  for (const auto &[row, candidate] : llvm::enumerate(timed.candidates)) {
    gains[row] = tried.race.gain(*tried.buildOf(candidate));
    noise[row] = std::pow(tried.race.error(*tried.buildOf(candidate)), 2);
  }
  return predictGains(code, timed, gains, noise, unseen);
}

llvm::Expected<std::vector<Candidate>> rankByPromise(CandidateSet &tried, const HotCode &code,
                                                     const std::vector<Candidate> &pool,
                                                     Deadline deadline) {
  const Race &race = tried.race;
  std::vector<Candidate> candidates = tried.timedCandidates();
  candidates.resize(std::min(candidates.size(), maxTimed));
  const size_t timedCount = candidates.size();
  llvm::append_range(candidates, pool);
  CT_TRY(estimates, tried.evaluator.estimate(candidates, deadline));
  if (!estimates.front())
    return std::vector<Candidate>();

  Estimated timed, unseen;
  for (const auto &[index, candidate, estimate] : llvm::enumerate(candidates, estimates))
    if (Estimated &side = index < timedCount ? timed : unseen; estimate) {
      side.candidates.push_back(candidate);
      side.code.push_back(*estimate);
    }
  const auto [mean, deviation] = predictGains(tried, code, timed, unseen);
  std::multimap<double, Candidate, std::greater<>> ranked;
  for (const auto &[row, candidate] : llvm::enumerate(unseen.candidates))
    ranked.emplace(expectedImprovement(mean[row], deviation[row], race.gain(race.leader())),
                   candidate);
  const auto order = llvm::make_second_range(ranked);
  return std::vector<Candidate>(order.begin(), order.end());
}

} // namespace ct
