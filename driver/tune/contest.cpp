#include "driver/tune/contest.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

Contest::Contest(Arena &arena, const std::vector<Measurement> &calibration, size_t units)
    : arena(arena), race(arena, calibration) {
  tried[Plan(units)] = baselineBuild;
  plans[baselineBuild] = Plan(units);
}

llvm::Error Contest::enter(std::vector<Plan> entrants, double deadline) {
  std::erase_if(entrants, [&](const Plan &plan) { return hasTried(plan); });
  CT_TRY(results, arena.build(entrants, deadline));
  for (const auto &[plan, result] : llvm::zip(entrants, results)) {
    const BuildId *build = std::get_if<BuildId>(&result);
    // A build that the deadline cut short says nothing about its plan.
    if (arena.now() > deadline && !(build && plans.contains(*build)))
      continue;
    tried[plan] = result;
    if (!build)
      continue;
    if (const auto [known, isNew] = plans.try_emplace(*build, plan);
        plan.size() < known->second.size())
      known->second = plan;
    CT_CHECK(race.enter(*build));
  }
  return llvm::Error::success();
}

std::optional<BuildId> Contest::buildOf(const Plan &plan) const {
  if (!hasTried(plan) || !std::holds_alternative<BuildId>(tried.at(plan)))
    return std::nullopt;
  return std::get<BuildId>(tried.at(plan));
}

std::optional<Refusal> Contest::refusalOf(const Plan &plan) const {
  if (const std::optional<BuildId> build = buildOf(plan))
    return race.refusal(*build);
  return hasTried(plan) ? std::optional(std::get<Refusal>(tried.at(plan))) : std::nullopt;
}

} // namespace ct
