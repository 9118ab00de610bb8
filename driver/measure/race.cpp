#include "driver/measure/race.h"

#include "driver/measure/statistics.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

/// A smaller gain than this is not worth the runs that it takes to see it.
constexpr double worthwhileGain = 0.005;
constexpr size_t maxPairs = 80;

} // namespace

Race::Race(Track &track, const std::vector<Measurement> &calibration) : track(track) {
  Contender &baseline = contenders[baselineBuild];
  baseline.runSeconds = baseline.wallSeconds = calibration.back().wallSeconds;
  // Until there are many pairs, assume a fairly noisy machine.
  deviations.assign(3, 0.03);
  for (size_t i = 1; i < calibration.size(); ++i)
    deviations.push_back(std::abs(std::log(calibration[i].score / calibration[i - 1].score)));
}

double Race::noise() const {
  constexpr size_t recent = 200;
  // The trimmed mean of |x| is 0.70 standard deviations of a normal x.
  return std::max(
      trimmedMean(std::span(deviations).last(std::min(deviations.size(), recent))) / 0.7, 0.002);
}

Race::Belief Race::belief(BuildId build) const {
  const Contender &contender = contenders.at(build);
  if (contender.samples.empty())
    return contender.earlier;
  const double pairs = contender.samples.size(), precision = pairs + contender.earlier.precision;
  const double direct = contenders.at(leader()).earlier.mean + trimmedMean(contender.samples);
  return {(direct * pairs + contender.earlier.mean * contender.earlier.precision) / precision,
          precision};
}

double Race::gain(BuildId build) const {
  return belief(build).mean;
}

std::optional<Refusal> Race::refusal(BuildId build) const {
  return contenders.contains(build) ? contenders.at(build).refusal : std::nullopt;
}

std::vector<BuildId> Race::ranking() const {
  std::vector<std::pair<double, BuildId>> order;
  for (const auto &[build, contender] : contenders)
    if (!contender.refusal)
      order.emplace_back(-gain(build), build);
  std::ranges::sort(order);
  const auto builds = llvm::make_second_range(order);
  return {builds.begin(), builds.end()};
}

/// Pairs with a leader that goes are kept as gains over the baseline, at half their weight, since
/// they also carry that leader's error.
void Race::forgetLeader() {
  std::map<BuildId, Belief> beliefs;
  for (const auto &[build, contender] : contenders)
    beliefs[build] = belief(build);
  for (auto &[build, contender] : contenders) {
    const double precision = contender.earlier.precision + contender.samples.size() / 2.0;
    contender.earlier = {beliefs[build].mean, std::max(precision, 1.0)};
    contender.samples.clear();
  }
  lastRun.reset();
}

BuildId Race::favourite() const {
  for (const BuildId build : ranking()) {
    const std::vector<double> &samples = contenders.at(build).samples;
    if (samples.size() >= 3 &&
        gain(build) - 1.5 * noise() / std::sqrt(samples.size()) > gain(leader()))
      return build;
  }
  return leader();
}

void Race::promote(BuildId build) {
  if (build == leader())
    return;
  forgetLeader();
  leaders.push_back(build);
}

void Race::disqualify(BuildId build, Refusal refusal) {
  if (build == leader())
    forgetLeader();
  contenders[build].refusal = std::move(refusal);
  std::erase(leaders, build);
}

llvm::Expected<std::optional<double>> Race::runOnce(BuildId build) {
  // A loser need not finish. The leader gets room for a stall of the machine.
  const double usual = contenders.at(leader()).wallSeconds;
  const double limit = build == leader() || build == baselineBuild
                           ? 10 * contenders.at(baselineBuild).wallSeconds + 5
                           : 2.5 * usual + 0.25;
  const double start = track.now();
  CT_TRY(measurement, track.run(build, limit));
  if (measurement.refusal) {
    if (build == baselineBuild)
      return fail("the workload does not repeat: a run of the plain build ended with {0} ({1})",
                  nameOf(measurement.refusal->kind), measurement.refusal->detail);
    disqualify(build, *measurement.refusal);
    return std::nullopt;
  }
  Contender &contender = contenders.at(build);
  const auto follow = [](double &average, double value) {
    average = average == 0 ? value : 0.7 * average + 0.3 * value;
  };
  follow(contender.runSeconds, track.now() - start);
  follow(contender.wallSeconds, measurement.wallSeconds);
  return measurement.score;
}

/// One run of the leader serves the contenders on both sides of it: a L b, c L d.
llvm::Error Race::runPair(BuildId build) {
  constexpr double neighbourSeconds = 0.05;
  std::optional<double> leaderScore;
  if (const auto last = std::exchange(lastRun, std::nullopt);
      last && last->pairedWith != build && track.now() - last->endedAt < neighbourSeconds)
    leaderScore = last->score;
  CT_TRY(score, runOnce(build));
  if (!score)
    return llvm::Error::success();
  while (!leaderScore) {
    CT_TRY(after, runOnce(leader()));
    leaderScore = after;
    if (after)
      lastRun = {*after, track.now(), build};
    else if (build == leader())
      return llvm::Error::success();
  }
  std::vector<double> &samples = contenders.at(build).samples;
  const double sample = std::log(*leaderScore / *score);
  if (!samples.empty())
    deviations.push_back(std::abs(sample - samples.back()) / std::sqrt(2.0));
  samples.push_back(sample);
  return llvm::Error::success();
}

llvm::Error Race::enter(BuildId build) {
  return contenders.try_emplace(build).second ? runPair(build) : llvm::Error::success();
}

llvm::Error Race::sample(BuildId build, size_t pairs) {
  const Contender &contender = contenders[build];
  while (build != leader() && !contender.refusal && contender.samples.size() < pairs)
    CT_CHECK(runPair(build));
  return llvm::Error::success();
}

bool Race::hasOvertaken(BuildId build) const {
  const std::vector<double> &samples = contenders.at(build).samples;
  if (samples.size() < 2 || contenders.at(build).refusal)
    return false;
  // With few pairs, one stalled run of the leader must not decide.
  const double ahead = samples.size() < 5 ? std::ranges::min(samples) : trimmedMean(samples);
  return ahead > std::max(2.5 * noise() / std::sqrt(samples.size()), worthwhileGain);
}

llvm::Error Race::settle(double deadline, double optimism) {
  while (track.now() < deadline) {
    const double deviation = noise();
    std::optional<BuildId> next;
    double highest = gain(leader()) + 2 * worthwhileGain;
    for (const auto &[build, contender] : contenders) {
      if (build == leader() || contender.refusal || contender.samples.size() >= maxPairs)
        continue;
      const auto [mean, precision] = belief(build);
      // The last factor widens the bound after few pairs, for the heavy tails.
      const double bound = mean + optimism * deviation / std::sqrt(precision) * (1 + 1 / precision);
      if (bound > highest) {
        highest = bound;
        next = build;
      }
    }
    if (!next)
      break;
    CT_CHECK(runPair(*next));
    if (hasOvertaken(*next))
      promote(*next);
  }
  return llvm::Error::success();
}

} // namespace ct
