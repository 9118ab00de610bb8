#include "driver/strategy/surrogate.h"

#include "driver/strategy/encoding.h"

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

GaussianProcess::Prediction predictGains(const HotCode &code, const Sketched &timed,
                                         const Eigen::VectorXd &gains, const Eigen::VectorXd &noise,
                                         const Sketched &unseen) {
  Sketched all = timed;
  llvm::append_range(all.plans, unseen.plans);
  llvm::append_range(all.code, unseen.code);
  const Eigen::VectorXd prior = trustInEstimate * estimatedGains(all.code);
  Views known, asked;
  for (const Eigen::MatrixXd &view :
       {Eigen::MatrixXd(0.02 * encodeChoices(all.plans, code)),
        Eigen::MatrixXd(0.05 * relativeFeatures(all.code, all.code.front())),
        Eigen::MatrixXd(0.5 * prior)}) {
    known.emplace_back(view.topRows(gains.size()));
    asked.emplace_back(view.bottomRows(std::ssize(unseen.plans)));
  }
  GaussianProcess::Prediction prediction =
      GaussianProcess(known, gains - prior.head(gains.size()), noise).predict(asked);
  prediction.mean += prior.tail(prediction.mean.size());
  return prediction;
}

GaussianProcess::Prediction predictGains(const Contest &contest, const HotCode &code,
                                         const Sketched &timed, const Sketched &unseen) {
  Eigen::VectorXd gains(std::ssize(timed.plans)), noise(gains.size());
  for (const auto &[row, plan] : llvm::enumerate(timed.plans)) {
    gains[row] = contest.race.gain(*contest.buildOf(plan));
    noise[row] = std::pow(contest.race.error(*contest.buildOf(plan)), 2);
  }
  return predictGains(code, timed, gains, noise, unseen);
}

llvm::Expected<std::vector<Plan>> rankByPromise(Contest &contest, const HotCode &code,
                                                const std::vector<Plan> &pool, double deadline) {
  const Race &race = contest.race;
  std::vector<Plan> plans = contest.timedPlans();
  plans.resize(std::min(plans.size(), maxTimed));
  const size_t timedCount = plans.size();
  llvm::append_range(plans, pool);
  CT_TRY(sketches, contest.arena.sketch(plans, deadline));
  if (!sketches.front())
    return std::vector<Plan>();

  Sketched timed, unseen;
  for (const auto &[index, plan, sketch] : llvm::enumerate(plans, sketches))
    if (Sketched &side = index < timedCount ? timed : unseen; sketch) {
      side.plans.push_back(plan);
      side.code.push_back(*sketch);
    }
  const auto [mean, deviation] = predictGains(contest, code, timed, unseen);
  std::multimap<double, Plan, std::greater<>> ranked;
  for (const auto &[row, plan] : llvm::enumerate(unseen.plans))
    ranked.emplace(expectedImprovement(mean[row], deviation[row], race.gain(race.leader())), plan);
  const auto order = llvm::make_second_range(ranked);
  return std::vector<Plan>(order.begin(), order.end());
}

} // namespace ct
