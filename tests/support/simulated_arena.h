#pragma once

#include "driver/search/arena.h"

#include <cmath>
#include <functional>
#include <random>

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

  double clock = 0;
  /// From when to when a busy neighbour makes each run differ from the next.
  std::pair<double, double> spell;

private:
  std::mt19937_64 random;
  double level = 0, levelEnds = 0;
};

/// Every distinct plan is a distinct build, whose true speedup the test decides.
class SimulatedArena : public Arena {
public:
  static constexpr double baselineSeconds = 0.07, compileSeconds = 0.3;

  SimulatedArena(uint64_t seed, std::function<double(const Plan &)> speedup)
      : machine(seed), speedup(std::move(speedup)) {}

  std::vector<Measurement> calibration() {
    std::vector<Measurement> runs;
    while (runs.size() < 3)
      runs.push_back(*run(baselineBuild, 10));
    return runs;
  }

  llvm::Expected<Measurement> run(BuildId build, double secondsLimit) override {
    ++runs[build];
    const double trueSeconds = baselineSeconds / speedup(plans[build]);
    const double seconds = machine.run(std::min(trueSeconds, secondsLimit));
    if (std::max(seconds, trueSeconds) > secondsLimit)
      return Measurement{.refusal = Refusal{Refusal::TooSlow}};
    if (isWrong(plans[build], runs[build]))
      return Measurement{.refusal = Refusal{Refusal::WrongOutput}};
    return Measurement{seconds, seconds};
  }
  double now() const override { return machine.clock; }

  llvm::Expected<std::vector<Built>> build(const std::vector<Plan> &batch, double) override {
    std::vector<Built> built;
    for (Plan plan : batch) {
      std::erase_if(plan.recipes[0], isInert);
      const auto known = std::ranges::find(plans, plan);
      built.emplace_back(plan.size() ? static_cast<BuildId>(known - plans.begin()) : baselineBuild);
      if (plan.size() && known == plans.end())
        plans.push_back(plan);
    }
    machine.clock += compileSeconds * std::ceil(batch.size() / 2.0);
    return built;
  }
  /// The estimate of cycles is right to within 5%.
  llvm::Expected<std::vector<std::optional<CodeFeatures>>> sketch(const std::vector<Plan> &batch,
                                                                  double deadline) override {
    std::vector<std::optional<CodeFeatures>> sketches(batch.size());
    for (size_t index = 0; index < batch.size() && now() < deadline; ++index) {
      machine.clock += compileSeconds / 4;
      sketches[index] = {
          {estimatedCycles, 1e6 / speedup(batch[index]) * (1 + 0.05 * std::sin(index))},
          {"size.computation.ARII", 100.0 + batch[index].size()}};
    }
    return sketches;
  }
  size_t width() const override { return 2; }
  double buildSeconds(const Plan &) const override { return compileSeconds; }
  void release(BuildId) override {}
  llvm::Expected<std::optional<Refusal>> check(BuildId build, double) override {
    return failsCheck(plans[build]) ? std::optional(Refusal{Refusal::CheckFailed}) : std::nullopt;
  }
  double checkSeconds() const override { return 0; }
  bool isProvisional(const Plan &) const override { return false; }
  llvm::Expected<Built> rebuildAndRun(const Plan &plan, BuildId build, double) override {
    machine.clock += compileSeconds;
    return failsOnOldCpu(plan) ? Built(Refusal{Refusal::WrongOutput}) : build;
  }

  std::function<bool(const Choice &)> isInert = [](const Choice &) { return false; };
  /// Given the plan and the number of its run.
  std::function<bool(const Plan &, int)> isWrong = [](const Plan &, int) { return false; };
  std::function<bool(const Plan &)> failsCheck = [](const Plan &) { return false; };
  std::function<bool(const Plan &)> failsOnOldCpu = [](const Plan &) { return false; };
  std::vector<Plan> plans = {Plan(1)};
  std::map<BuildId, int> runs;
  NoisyMachine machine;

private:
  std::function<double(const Plan &)> speedup;
};

} // namespace ct::test
