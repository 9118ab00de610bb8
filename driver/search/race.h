#pragma once

#include "driver/measure/timer.h"

#include <llvm/ADT/ArrayRef.h>

#include <algorithm>
#include <set>

namespace ct {

/// Finds the fastest of many builds with few runs on a noisy machine.
///
/// A run's time drifts by tens of percent over seconds, but neighbouring runs drift together. So
/// every run of a contender is paired with the run of the leader just before or after it, or
/// better, with one on the same core at the same time. The next pair always goes to the contender
/// with the highest upper bound, which drops losers after one pair. A contender that is clearly
/// ahead becomes the leader.
///
/// Gains are logarithms of speedups. They are biased upwards by the choosing: see `confirm`.
class Race {
public:
  /// `calibration` holds consecutive runs of the baseline.
  Race(Timer &timer, const std::vector<Measurement> &calibration);

  /// Gives each new build its first pair, as far as the deadline allows.
  llvm::Error enter(const std::vector<BuildId> &builds, Deadline deadline);
  /// For a build that is likely to gain: it runs until it is surely no better than the leader.
  void favour(BuildId build) { favoured.insert(build); }

  /// Runs pairs until the deadline, or until no contender could be worth more than the leader if
  /// it were `optimism` standard errors better than it looks.
  llvm::Error settle(Deadline deadline, double optimism);

  /// Runs pairs of this build and the leader until it has that many, and keeps the leader.
  llvm::Error sample(BuildId build, size_t pairs);

  /// A spell of noise can crown a build that is no better, whose false gain would then keep all
  /// earlier ones from running again. This holds the leader's gain against fresh pairs with the
  /// baseline. If they refute it, it is corrected and the former leaders race again.
  llvm::Error audit(Deadline deadline);

  /// The leader, or a contender that is probably better though it has not overtaken yet.
  BuildId favourite() const;
  /// The favourite. If that is the baseline, a favoured build that seems to gain: the time for a
  /// confirmation would otherwise go unused.
  BuildId finalist() const;
  void promote(BuildId build);
  void disqualify(BuildId build, Refusal refusal);

  BuildId leader() const { return leaders.back(); }
  bool hasLed(BuildId build) const { return std::ranges::contains(leaders, build); }
  /// Builds that are still in, the best first. The leader is among them.
  std::vector<BuildId> ranking() const;
  double gain(BuildId build) const;
  /// The standard error of that gain.
  double error(BuildId build) const;
  std::optional<Refusal> refusal(BuildId build) const;

  /// The standard deviation of one pair.
  double noise() const { return noiseOfLast(50); }
  /// Wall time of a run, with what we do around it.
  Seconds runSeconds(BuildId build) const { return contenders.at(build).runSeconds; }
  bool has(BuildId build) const { return contenders.contains(build); }
  /// Whether `gain` rests on a measurement, even if the build was dropped since.
  bool wasTimed(BuildId build) const { return has(build) && contenders.at(build).runSeconds > 0s; }
  size_t size() const { return contenders.size() - 1; }

private:
  struct Belief {
    double mean = 0, precision = 0; ///< Precision is counted in pairs.
  };
  struct Contender {
    Belief earlier;              ///< Gain over the baseline, from pairs with earlier leaders.
    std::vector<double> samples; ///< Gain over the present leader.
    Seconds runSeconds{}, wallSeconds{};
    std::optional<Refusal> refusal;
  };
  struct LeaderRun {
    double score;
    Instant endedAt;
    BuildId pairedWith;
  };

  double noiseOfLast(size_t count) const;
  Belief belief(BuildId build) const;
  Seconds limitFor(BuildId build) const;
  /// `cost` is the machine's time for the run. Returns its score, unless it was refused.
  llvm::Expected<std::optional<double>> record(BuildId build, const Measurement &measurement,
                                               Seconds cost);
  void addSample(BuildId build, double gain);
  llvm::Expected<std::optional<double>> runOnce(BuildId build);
  llvm::Error runInTurn(BuildId build);
  /// How many contenders can get a pair at once.
  size_t width() const;
  /// A pair or more for each of that many.
  llvm::Error runPairs(llvm::ArrayRef<BuildId> builds);
  std::vector<BuildId> mostPromising(double optimism) const;
  bool hasOvertaken(BuildId build) const;
  void forgetLeader();

  Timer &timer;
  std::map<BuildId, Contender> contenders;
  std::set<BuildId> favoured;
  std::vector<BuildId> leaders = {baselineBuild};
  std::optional<LeaderRun> lastRun; ///< Set while the last run was the leader's.
  std::vector<double> deviations;   ///< Sizes of differences that are noise alone.
};

} // namespace ct
