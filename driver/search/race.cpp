#include "driver/search/race.h"

#include "driver/measure/statistics.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>
#include <ranges>

namespace ct {
namespace {

/// A smaller gain than this is not worth the runs that it takes to see it.
constexpr double worthwhileGain = 0.005;
constexpr size_t maxPairs = 40;

/// Of three or four samples the trimmed mean would trim nothing, and one stall would decide.
double centreOf(std::vector<double> samples) {
  if (samples.size() == 3 || samples.size() == 4) {
    std::ranges::sort(samples);
    return (samples[1] + samples[samples.size() - 2]) / 2;
  }
  return trimmedMean(samples);
}

/// With few pairs, one stalled run of the leader must not count.
double cautiousCentreOf(const std::vector<double> &samples) {
  return samples.size() < 5 ? std::ranges::min(samples) : trimmedMean(samples);
}

} // namespace

Race::Race(Timer &timer, const std::vector<Measurement> &calibration) : timer(timer) {
  Contender &baseline = contenders[baselineBuild];
  baseline.runSeconds = baseline.wallSeconds = calibration.back().wallSeconds;
  // Until there are many pairs, assume a fairly noisy machine.
  deviations.assign(3, timer.sharing() ? 0.015 : 0.03);
  for (size_t i = 1; !timer.sharing() && i < calibration.size(); ++i)
    deviations.push_back(std::abs(std::log(calibration[i].score / calibration[i - 1].score)));
}

double Race::noiseOfLast(size_t count) const {
  // The trimmed mean of |x| is 0.70 standard deviations of a normal x.
  return std::max(trimmedMean(std::span(deviations).last(std::min(deviations.size(), count))) / 0.7,
                  0.002);
}

Race::Belief Race::belief(BuildId build) const {
  const Contender &contender = contenders.at(build);
  if (contender.samples.empty())
    return contender.earlier;
  // Pairs with the present leader displace the older ones.
  const double pairs = contender.samples.size();
  const double precision = std::max(pairs, contender.earlier.precision + pairs / 2);
  const double direct = contenders.at(leader()).earlier.mean + centreOf(contender.samples);
  return {(direct * pairs + contender.earlier.mean * (precision - pairs)) / precision, precision};
}

double Race::gain(BuildId build) const {
  return build == baselineBuild ? 0 : belief(build).mean;
}

double Race::error(BuildId build) const {
  return build == baselineBuild ? 0 : noise() / std::sqrt(std::max(belief(build).precision, 1.0));
}

std::optional<Refusal> Race::refusal(BuildId build) const {
  return has(build) ? contenders.at(build).refusal : std::nullopt;
}

std::vector<BuildId> Race::ranking() const {
  std::vector<std::pair<double, BuildId>> order;
  for (const auto &[build, contender] : contenders)
    if (!contender.refusal)
      order.emplace_back(-gain(build), build);
  std::ranges::sort(order);
  return order | std::views::values | std::ranges::to<std::vector>();
}

/// Pairs with a leader that goes are kept as gains over the baseline, at half their weight, since
/// they also carry that leader's error.
void Race::forgetLeader() {
  std::map<BuildId, double> gains;
  for (const auto &[build, contender] : contenders)
    gains[build] = gain(build);
  for (auto &[build, contender] : contenders) {
    const double precision = contender.earlier.precision + contender.samples.size() / 2.0;
    contender.earlier = {gains[build], std::clamp(precision, 1.0, 2.0)};
    contender.samples.clear();
  }
  lastRun.reset();
}

BuildId Race::favourite() const {
  BuildId best = leader();
  double highest = gain(best);
  const double deviation = noise();
  for (const auto &[build, contender] : contenders)
    if (!contender.refusal && contender.samples.size() >= 3)
      if (const double bound = gain(leader()) + cautiousCentreOf(contender.samples) -
                               2 * deviation / std::sqrt(contender.samples.size());
          bound > highest) {
        highest = bound;
        best = build;
      }
  return best;
}

BuildId Race::finalist() const {
  if (const BuildId best = favourite(); best != baselineBuild)
    return best;
  for (const BuildId build : ranking())
    if (favoured.contains(build) && gain(build) > 2 * worthwhileGain)
      return build;
  return baselineBuild;
}

void Race::promote(BuildId build) {
  if (build == leader())
    return;
  // It was chosen for looking good, so some of its lead is luck.
  const double luck = 1.5 * noise() / std::sqrt(belief(build).precision);
  const std::vector<double> &samples = contenders.at(build).samples;
  const double lead = samples.empty() ? 0 : std::max(cautiousCentreOf(samples) - luck, 0.0);
  const double level = build == baselineBuild ? 0 : gain(leader()) + lead;
  forgetLeader();
  contenders.at(build).earlier.mean = level;
  leaders.push_back(build);
}

void Race::disqualify(BuildId build, Refusal refusal) {
  if (build == leader())
    forgetLeader();
  contenders[build].refusal = std::move(refusal);
  std::erase(leaders, build);
}

Seconds Race::limitFor(BuildId build) const {
  // A loser need not finish. The leader gets room for a stall of the machine.
  const Seconds usual = contenders.at(leader()).wallSeconds;
  return build == leader() || build == baselineBuild
             ? 10 * contenders.at(baselineBuild).wallSeconds + 5s
             : 2.5 * usual + Seconds(0.25);
}

llvm::Expected<std::optional<double>> Race::record(BuildId build, const Measurement &measurement,
                                                   Seconds cost) {
  if (measurement.refusal) {
    if (build == baselineBuild)
      return fail("the workload does not repeat: a run of the plain build ended with {} ({})",
                  nameOf(measurement.refusal->kind), measurement.refusal->detail);
    disqualify(build, *measurement.refusal);
    return std::nullopt;
  }
  Contender &contender = contenders.at(build);
  const auto follow = [](Seconds &average, Seconds value) {
    average = average == 0s ? value : 0.7 * average + 0.3 * value;
  };
  follow(contender.runSeconds, cost);
  follow(contender.wallSeconds, measurement.wallSeconds);
  return measurement.score;
}

void Race::addSample(BuildId build, double gain) {
  std::vector<double> &samples = contenders.at(build).samples;
  if (!samples.empty())
    deviations.push_back(std::abs(gain - samples.back()) / std::sqrt(2.0));
  samples.push_back(gain);
}

llvm::Expected<std::optional<double>> Race::runOnce(BuildId build) {
  const Instant start = timer.now();
  CT_TRY(measurement, timer.run(build, limitFor(build)));
  return record(build, measurement,
                timer.givesRatios() ? measurement.wallSeconds : timer.now() - start);
}

/// One run of the leader serves the contenders on both sides of it: a L b, c L d.
llvm::Error Race::runInTurn(BuildId build) {
  constexpr Seconds neighbourSeconds = 50ms;
  std::optional<double> leaderScore;
  if (const auto last = std::exchange(lastRun, std::nullopt);
      last && last->pairedWith != build && timer.now() - last->endedAt < neighbourSeconds)
    leaderScore = last->score;
  if (timer.givesRatios())
    leaderScore = std::exp(-gain(leader()));
  CT_TRY(score, runOnce(build));
  if (!score)
    return llvm::Error::success();
  while (!leaderScore) {
    CT_TRY(after, runOnce(leader()));
    leaderScore = after;
    if (after)
      lastRun = {*after, timer.now(), build};
    else if (build == leader())
      return llvm::Error::success();
  }
  addSample(build, std::log(*leaderScore / *score));
  return llvm::Error::success();
}

size_t Race::width() const {
  const Sharing sharing = timer.sharing();
  return sharing ? sharing.cores * (sharing.runsPerCore - 1) : 1;
}

llvm::Error Race::runPairs(llvm::ArrayRef<BuildId> builds) {
  const size_t cores = timer.sharing().cores;
  if (cores == 0)
    return runInTurn(builds.front());
  // Each core gets the leader and its share of the others, of which some may run twice.
  const BuildId pace = leader();
  const size_t perCore = 1 + llvm::divideCeil(builds.size(), cores);
  std::vector<Timer::Entrant> entrants;
  for (size_t index = 0, next = 0; index < cores * perCore; ++index) {
    const BuildId build = index % perCore == 0 ? pace : builds[next++ % builds.size()];
    entrants.push_back({build, limitFor(build)});
  }
  const Instant start = timer.now();
  CT_TRY(runs, timer.runTogether(entrants, perCore));
  Seconds around = (timer.now() - start) / perCore;
  for (const Measurement &run : runs)
    around -= run.wallSeconds / runs.size();

  std::optional<double> leaderScore;
  for (const auto &[index, run] : llvm::enumerate(runs)) {
    // Waiting for the slowest core is no part of a run.
    CT_TRY(score, record(entrants[index].build, run,
                         run.wallSeconds + std::max<Seconds>(around - run.wallSeconds / 4, 0s)));
    if (index % perCore == 0)
      leaderScore = score;
    else if (score && leaderScore && leader() == pace)
      addSample(entrants[index].build, std::log(*leaderScore / *score));
  }
  return llvm::Error::success();
}

llvm::Error Race::enter(const std::vector<BuildId> &builds, Deadline deadline) {
  for (auto next = builds.begin(); next != builds.end() && timer.now() <= deadline;) {
    std::vector<BuildId> fresh;
    for (; next != builds.end() && fresh.size() < width(); ++next)
      if (contenders.try_emplace(*next).second)
        fresh.push_back(*next);
    if (!fresh.empty())
      CT_CHECK(runPairs(fresh));
  }
  return llvm::Error::success();
}

llvm::Error Race::sample(BuildId build, size_t pairs) {
  const Contender &contender = contenders[build];
  while (build != leader() && !contender.refusal && contender.samples.size() < pairs)
    CT_CHECK(runPairs(build));
  return llvm::Error::success();
}

llvm::Error Race::audit(Deadline deadline) {
  constexpr size_t pairsToPass = 3, pairsToRefute = 5;
  const BuildId audited = leader();
  std::vector<double> &samples = contenders.at(baselineBuild).samples;
  if (audited == baselineBuild || samples.size() >= pairsToPass || timer.givesRatios())
    return llvm::Error::success();
  // One pair in each call, so that the three do not fall into the same spell.
  double excess = 0;
  while (samples.size() < pairsToRefute) {
    if (timer.now() > deadline)
      return llvm::Error::success();
    CT_CHECK(runPairs(baselineBuild));
    if (leader() != audited)
      return llvm::Error::success();
    excess = gain(audited) + centreOf(samples);
    if (excess < std::max(3 * noise() / std::sqrt(samples.size()), 0.1 * gain(audited)))
      return llvm::Error::success();
  }
  samples.clear();
  for (auto &[build, contender] : contenders)
    contender.earlier.mean -= excess;
  contenders.at(baselineBuild).earlier.mean = 0;
  for (const BuildId former : std::vector(leaders.begin() + 1, leaders.end() - 1)) {
    contenders.at(former).earlier = {gain(leader()), 1};
    if (timer.now() < deadline)
      CT_CHECK(sample(former, 2));
  }
  return llvm::Error::success();
}

bool Race::hasOvertaken(BuildId build) const {
  const std::vector<double> &samples = contenders.at(build).samples;
  if (samples.size() < 2 || contenders.at(build).refusal)
    return false;
  // A spell of noise takes a while to show in the longer average.
  const double deviation = std::max(noise(), noiseOfLast(5));
  return cautiousCentreOf(samples) >
         std::max(3.2 * deviation / std::sqrt(samples.size()) * (1 + 2.0 / samples.size()),
                  worthwhileGain);
}

std::vector<BuildId> Race::mostPromising(double optimism) const {
  constexpr double optimismForFavoured = 2.5;
  const double deviation = noise();
  std::multimap<double, BuildId, std::greater<>> byBound;
  for (const auto &[build, contender] : contenders) {
    const bool isFavoured = optimism > 0 && favoured.contains(build);
    if (build == leader() || contender.refusal ||
        contender.samples.size() >= (isFavoured ? 3 : 1) * maxPairs)
      continue;
    auto [mean, precision] = belief(build);
    // One stalled run of a contender's own must not be the end of it.
    if (contender.samples.size() == 2)
      mean = std::max(mean, gain(leader()) + std::ranges::max(contender.samples) - deviation);
    // The last factor widens the bound after few pairs, for the heavy tails.
    const double bound = mean + std::max(optimism, isFavoured ? optimismForFavoured : 0) *
                                    deviation / std::sqrt(precision) *
                                    (1 + 2 / (precision * precision));
    if (bound > gain(leader()) + 2 * worthwhileGain)
      byBound.emplace(bound, build);
  }
  return byBound | std::views::values | std::views::take(width()) | std::ranges::to<std::vector>();
}

llvm::Error Race::settle(Deadline deadline, double optimism) {
  while (timer.now() < deadline) {
    std::vector<BuildId> next = mostPromising(optimism);
    if (next.empty())
      break;
    CT_CHECK(runPairs(next));
    std::erase_if(next, [&](BuildId build) { return !hasOvertaken(build); });
    if (!next.empty())
      promote(std::ranges::max(next, {}, [&](BuildId build) { return gain(build); }));
  }
  return llvm::Error::success();
}

} // namespace ct
