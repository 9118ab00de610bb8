#include "driver/measure/confirm.h"

#include "support/format.h"

#include <cmath>
#include <ranges>

namespace ct {

namespace {
/// 2.9 standard errors to pass, and 2.1 more for power.
constexpr double errorsNeeded = 5;
constexpr double leastSpeedup = 1.01;

double errorOf(const Estimate &estimate) {
  return std::log(estimate.high / estimate.low) / 4;
}

/// Fresh pairs of a build and its reference.
class Pairs {
public:
  Pairs(Timer &timer, BuildId build, BuildId reference, Seconds timeLimit, std::mt19937_64 &random)
      : timer(timer), build(build), reference(reference), timeLimit(timeLimit), random(random) {}

  /// Stops early once the standard error is below `enough`.
  llvm::Expected<Confirmation> run(size_t pairs, bool mayShare, Deadline deadline,
                                   double enough = 0) {
    constexpr size_t leastToKnowError = 12;
    const Instant start = timer.now();
    for (int rounds = 0; samples.size() < pairs && !refusal; ++rounds) {
      if (std::ssize(samples) >= minConfirmationPairs &&
          timer.now() + (timer.now() - start) / rounds > deadline)
        break;
      if (samples.size() >= leastToKnowError && errorOf(estimateSpeedup(samples)) < enough)
        break;
      CT_CHECK(addRound(mayShare ? timer.sharing().cores : 0));
    }
    return refusal ? Confirmation{.refusal = refusal} : conclude();
  }

private:
  /// One pair on each core; with none, one pair in turn.
  llvm::Error addRound(size_t cores) {
    const bool referenceFirst = random() & 1;
    std::vector<Timer::Entrant> entrants;
    for (size_t index = 0; index < 2 * std::max<size_t>(cores, 1); ++index)
      entrants.push_back({(index % 2 == 0) == referenceFirst ? reference : build, timeLimit});
    std::vector<Measurement> runs;
    if (cores > 0)
      CT_CHECK(timer.runTogether(entrants, 2).moveInto(runs));
    while (runs.size() < entrants.size() && (runs.empty() || !runs.back().refusal)) {
      CT_TRY(run, timer.run(entrants[runs.size()].build, timeLimit));
      runs.push_back(std::move(run));
    }
    for (const Measurement &run : runs)
      if (run.refusal)
        refusal = run.refusal;
    for (size_t first = 0; !refusal && first < runs.size(); first += 2) {
      const Measurement &before = runs[first + !referenceFirst],
                        &after = runs[first + referenceFirst];
      samples.push_back(std::log(before.score / after.score));
      partSamples.resize(after.parts.size());
      for (size_t part = 0; part < partSamples.size(); ++part)
        partSamples[part].push_back(std::log(before.parts[part] / after.parts[part]));
    }
    return llvm::Error::success();
  }

  Confirmation conclude() const {
    Confirmation result{estimateSpeedup(samples)};
    for (const std::vector<double> &part : partSamples) {
      result.parts.push_back(estimateSpeedup(part));
      if (reference == baselineBuild && isSurelySlower(result.parts.back()))
        result.refusal = {Refusal::SlowsAWorkload,
                          formatText("workload {} ran at {:.2f}x", result.parts.size(),
                                     result.parts.back().speedup)};
    }
    return result;
  }

  Timer &timer;
  BuildId build, reference;
  Seconds timeLimit;
  std::mt19937_64 &random;
  std::vector<double> samples;
  std::vector<std::vector<double>> partSamples;
  std::optional<Refusal> refusal;
};

/// Runs on one core share its caches and predictors, which can move their ratio by 0.5% and a tenth
/// of the gain. So the larger a gain, the more the runs alone count.
Estimate weigh(const Estimate &shared, const Estimate &alone) {
  const double gain = std::log(shared.speedup);
  const double sharedWeight = 1 / (std::pow(errorOf(shared), 2) + std::pow(0.005 + 0.1 * gain, 2)),
               aloneWeight = 1 / std::pow(errorOf(alone), 2);
  const double mean =
      (sharedWeight * gain + aloneWeight * std::log(alone.speedup)) / (sharedWeight + aloneWeight);
  const double margin = 2 / std::sqrt(sharedWeight + aloneWeight);
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin), shared.pValue,
          shared.pairs + alone.pairs};
}

} // namespace

double smallestGainToConfirm(double noise, int pairs) {
  return std::max(leastSpeedup - 1, errorsNeeded * noise / std::sqrt(pairs));
}

int pairsToConfirm(double gain, double noise) {
  // The luck of several leaders adds up, so only a large gain is taken at half its face value.
  const double assumed = gain > 0.4 ? gain / 2 : std::clamp(gain / 2, 0.01, 0.03);
  const double pairs = std::pow(errorsNeeded * noise / assumed, 2);
  return static_cast<int>(std::clamp(pairs, 12.0, 200.0));
}

bool isSurelySlower(const Estimate &estimate) {
  return estimate.high < 1 && estimate.speedup < 0.99;
}

bool Confirmation::accepted() const {
  return !refusal && estimate.pValue < 0.002 && estimate.speedup >= leastSpeedup &&
         (!alone || alone->speedup >= 1) &&
         std::ranges::all_of(parts, [](const Estimate &part) { return part.speedup >= 0.98; });
}

llvm::Expected<Confirmation> confirm(Timer &timer, BuildId build, int pairs, Deadline deadline,
                                     Seconds timeLimit, std::mt19937_64 &random,
                                     BuildId reference) {
  return Pairs(timer, build, reference, timeLimit, random).run(pairs, true, deadline);
}

llvm::Expected<Confirmation> confirmAlsoAlone(Timer &timer, BuildId build, int pairs,
                                              int pairsAlone, Deadline deadline, Seconds timeLimit,
                                              std::mt19937_64 &random) {
  if (!timer.sharing())
    return confirm(timer, build, pairs, deadline, timeLimit, random);
  CT_TRY(shared, confirm(timer, build, pairs, timer.now() + (deadline - timer.now()) / 2, timeLimit,
                         random));
  if (!shared.accepted())
    return shared;
  // Enough to see a small gain's sign, and a large one to within 2.5%.
  const double enough = std::clamp(std::log(shared.estimate.speedup) / 3, 0.005, 0.012);
  CT_TRY(alone, Pairs(timer, build, baselineBuild, timeLimit, random)
                    .run(pairsAlone, false, deadline, enough));
  if (alone.refusal)
    return alone;
  shared.alone = alone.estimate;
  shared.estimate = weigh(shared.estimate, alone.estimate);
  for (auto [part, partAlone] : std::views::zip(shared.parts, alone.parts))
    part = weigh(part, partAlone);
  return shared;
}

} // namespace ct
