#pragma once

#include "driver/measure/race.h"
#include "driver/search/arena.h"

namespace ct {

/// The plans that were tried, their builds, and the race between those.
class Contest {
public:
  Contest(Arena &arena, const std::vector<Measurement> &calibration, size_t units);

  /// Builds the plans that are new.
  llvm::Error build(std::vector<Plan> entrants, double deadline);
  /// Also gives each new build its first pair, as far as the deadline allows.
  llvm::Error enter(const std::vector<Plan> &entrants, double deadline);

  bool hasTried(const Plan &plan) const { return tried.contains(plan); }
  /// Nothing if the plan did not build or was not tried.
  std::optional<BuildId> buildOf(const Plan &plan) const;
  std::optional<Refusal> refusalOf(const Plan &plan) const;
  /// The smallest plan that gave this build.
  const Plan &planOf(BuildId build) const { return plans.at(build); }
  /// One for each build that was timed: the baseline's, then the others, fastest first.
  std::vector<Plan> timedPlans() const;
  const std::map<Plan, Arena::Built> &results() const { return tried; }

  Arena &arena;
  Race race;
  bool hasSeveralWorkloads;

private:
  std::map<Plan, Arena::Built> tried;
  std::map<BuildId, Plan> plans;
};

} // namespace ct
