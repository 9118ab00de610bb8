#pragma once

#include "driver/evaluate/evaluator.h"

#include <cmath>
#include <functional>
#include <random>
#include <span>

namespace ct::test {

/// A shared 2-core machine: its speed jumps between levels every few seconds, each run jitters, and
/// some runs stall. tests/driver/measure/noise_test.cpp holds it to the measured errors.
class NoisyMachine {
public:
  explicit NoisyMachine(uint64_t seed) : random(seed) {}

  double run(double trueSeconds) {
    while (clock >= levelEnds) {
      level = std::normal_distribution(0.0, 0.115)(random);
      levelEnds += std::exponential_distribution(1 / 1.5)(random);
    }
    const double jitter = std::normal_distribution(
        0.0, clock > spell.first && clock < spell.second ? 0.4 : 0.028)(random);
    const double stall = std::bernoulli_distribution(0.04)(random)
                             ? std::exponential_distribution(1 / 0.2)(random)
                             : 0;
    const double seconds = trueSeconds * std::exp(level + jitter + stall);
    clock += seconds;
    return seconds;
  }

  double sharedJitter() { return std::exp(0.012 * std::student_t_distribution(5.0)(random)); }

  double clock = 0;
  /// From when to when a busy neighbour makes each run differ from the next.
  std::pair<double, double> spell;

private:
  std::mt19937_64 random;
  double level = 0, levelEnds = 0;
};

/// Every distinct candidate is a distinct build, whose true speedup the test decides.
class SimulatedEvaluator : public Evaluator {
public:
  static constexpr double baselineSeconds = 0.07, compileSeconds = 0.3;

  SimulatedEvaluator(uint64_t seed, std::function<double(const Candidate &)> speedup)
      : machine(seed), speedup(std::move(speedup)) {
    while (baselineRuns.size() < 3)
      baselineRuns.push_back(*SimulatedEvaluator::run(baselineBuild, 10s));
  }

  std::string cpu() const override { return "simulated"; }
  std::vector<Measurement> calibration() const override { return baselineRuns; }
  size_t timedRuns() const override { return 0; }

  llvm::Expected<Measurement> run(BuildId build, Seconds limit) override {
    const double timeLimit = limit.count();
    ++runs[build];
    const double trueSeconds = baselineSeconds / speedup(candidates[build]);
    const double seconds = machine.run(std::min(trueSeconds, timeLimit));
    if (std::max(seconds, trueSeconds) > timeLimit)
      return Measurement{.refusal = Refusal{Refusal::TooSlow}};
    if (isWrong(candidates[build], runs[build]))
      return Measurement{.refusal = Refusal{Refusal::WrongOutput}};
    return Measurement{seconds, Seconds(seconds)};
  }
  /// Runs on one core meet the same drift. One pair's deviation is 2%, the worst that was measured.
  Sharing sharing() const override { return allowedSharing; }
  llvm::Expected<std::vector<Measurement>> runTogether(const std::vector<Entrant> &entrants,
                                                       size_t runsPerCore) override {
    const double start = machine.clock;
    double end = start;
    std::vector<Measurement> all;
    for (size_t first = 0; first < entrants.size(); first += runsPerCore) {
      const double pace = machine.run(baselineSeconds);
      double busy = 0;
      for (const Entrant &entrant : std::span(entrants).subspan(first, runsPerCore)) {
        const Candidate &candidate = candidates[entrant.build];
        const double seconds =
            pace / speedup(candidate) / onlyWhenShared(candidate) * machine.sharedJitter();
        all.push_back({seconds, Seconds(seconds)});
        busy += seconds;
      }
      end = std::max(end, start + busy);
    }
    machine.clock = end;
    return all;
  }
  Instant now() const override { return Instant(Seconds(machine.clock)); }

  llvm::Expected<std::vector<Built>> build(const std::vector<Candidate> &batch, Deadline) override {
    std::vector<Built> built;
    for (Candidate candidate : batch) {
      std::erase_if(candidate.recipes.front(), isInert);
      const auto known = std::ranges::find(candidates, candidate);
      built.emplace_back(candidate.size() ? static_cast<BuildId>(known - candidates.begin())
                                          : baselineBuild);
      if (candidate.size() && known == candidates.end())
        candidates.push_back(candidate);
    }
    machine.clock += compileSeconds * std::ceil(batch.size() / 2.0);
    return built;
  }
  /// The estimate of cycles is right to within 5%.
  llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  estimate(const std::vector<Candidate> &batch, Deadline deadline) override {
    std::vector<std::optional<CodeFeatures>> estimates(batch.size());
    for (size_t index = 0; index < batch.size() && now() < deadline; ++index) {
      machine.clock += compileSeconds / 4;
      estimates[index] = {
          {estimatedCycles, 1e6 / speedup(batch[index]) * (1 + 0.05 * std::sin(index))},
          {"size.computation.ARII", 100.0 + batch[index].size()}};
    }
    return estimates;
  }
  size_t width() const override { return 2; }
  Seconds buildSeconds(const Candidate &) const override { return Seconds(compileSeconds); }
  void release(BuildId) override {}
  llvm::Expected<std::optional<Refusal>> check(BuildId build, Deadline) override {
    return failsCheck(candidates[build]) ? std::optional(Refusal{Refusal::CheckFailed})
                                         : std::nullopt;
  }
  Seconds checkSeconds() const override { return 0s; }
  bool isProvisional(const Candidate &) const override { return false; }
  llvm::Expected<Built> rebuildAndRun(const Candidate &candidate, BuildId build,
                                      Deadline) override {
    machine.clock += compileSeconds;
    return failsOnOldCpu(candidate) ? Built(Refusal{Refusal::WrongOutput}) : build;
  }

  std::function<bool(const Choice &)> isInert = [](const Choice &) { return false; };
  /// Given the candidate and the number of its run.
  std::function<bool(const Candidate &, int)> isWrong = [](const Candidate &, int) {
    return false;
  };
  std::function<bool(const Candidate &)> failsCheck = [](const Candidate &) { return false; };
  std::function<bool(const Candidate &)> failsOnOldCpu = [](const Candidate &) { return false; };
  Sharing allowedSharing;
  std::function<double(const Candidate &)> onlyWhenShared = [](const Candidate &) { return 1.0; };
  std::vector<Candidate> candidates = {Candidate(1)};
  std::map<BuildId, int> runs;
  NoisyMachine machine;

private:
  std::function<double(const Candidate &)> speedup;
  std::vector<Measurement> baselineRuns;
};

} // namespace ct::test
