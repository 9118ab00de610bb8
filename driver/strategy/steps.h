#pragma once

#include "driver/search/contest.h"
#include "driver/strategy/moves.h"

namespace ct {

/// The changes that were tried, each on the plan that led at the time. Two that gained on their own
/// mostly gain together, and several that are each too small to win a race can win it as one.
class Steps {
public:
  void add(Plan from, Plan to) { steps.push_back({std::move(from), std::move(to)}); }

  /// The plan with some of the changes that seem to gain and that it lacks; nothing if there are
  /// none. A change counts for less each time that it is used.
  std::optional<Plan> pileOnto(Plan plan, const Contest &contest, Moves &moves);

private:
  struct Step {
    Plan from, to;
    int uses = 0;
  };
  std::vector<Step> steps;
};

/// The plan with the change that leads from `from` to `to`.
Plan withChange(Plan plan, const Plan &from, const Plan &to);

} // namespace ct
