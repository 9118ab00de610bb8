#include "driver/search/contest.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

Contest::Contest(Arena &arena, const std::vector<Measurement> &calibration, size_t units)
    : arena(arena), race(arena, calibration),
      hasSeveralWorkloads(!calibration.back().parts.empty()) {
  tried[Plan(units)] = baselineBuild;
  plans[baselineBuild] = Plan(units);
}

llvm::Error Contest::build(std::vector<Plan> entrants, double deadline) {
  std::erase_if(entrants, [&](const Plan &plan) { return hasTried(plan); });
  CT_TRY(results, arena.build(entrants, deadline));
  for (const auto &[plan, result] : llvm::zip(entrants, results)) {
    const BuildId *build = std::get_if<BuildId>(&result);
    // A build that the deadline cut short says nothing about its plan.
    if (build || arena.now() <= deadline)
      tried[plan] = result;
    if (build && (!plans.contains(*build) || plan.size() < plans.at(*build).size()))
      plans[*build] = plan;
  }
  return llvm::Error::success();
}

llvm::Error Contest::enter(const std::vector<Plan> &entrants, double deadline) {
  CT_CHECK(build(entrants, deadline));
  for (const Plan &plan : entrants)
    if (const std::optional<BuildId> build = buildOf(plan); build && arena.now() <= deadline)
      CT_CHECK(race.enter(*build));
  return llvm::Error::success();
}

std::optional<BuildId> Contest::buildOf(const Plan &plan) const {
  if (!hasTried(plan) || !std::holds_alternative<BuildId>(tried.at(plan)))
    return std::nullopt;
  return std::get<BuildId>(tried.at(plan));
}

std::vector<Plan> Contest::timedPlans() const {
  std::vector<Plan> timed;
  for (const auto &[build, plan] : plans)
    if (race.wasTimed(build))
      timed.push_back(plan);
  std::ranges::stable_sort(timed.begin() + 1, timed.end(), std::greater(),
                           [&](const Plan &plan) { return race.gain(*buildOf(plan)); });
  return timed;
}

std::optional<Refusal> Contest::refusalOf(const Plan &plan) const {
  if (const std::optional<BuildId> build = buildOf(plan))
    return race.refusal(*build);
  return hasTried(plan) ? std::optional(std::get<Refusal>(tried.at(plan))) : std::nullopt;
}

} // namespace ct
