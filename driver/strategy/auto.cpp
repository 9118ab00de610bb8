#include "driver/strategy/moves.h"
#include "driver/strategy/strategy.h"

namespace ct {
namespace {

/// Earlier winners, the broad moves and the hybrid paper's candidates; then local refinement of
/// whatever leads.
class Auto : public Strategy {
public:
  explicit Auto(Briefing given)
      : briefing(std::move(given)), hybrid(makeHybrid(briefing)),
        moves(briefing.code, briefing.seed) {
    const HotCode &code = briefing.code;
    Plan profiled(code.units.size()), merged(code.units.size());
    for (Recipe &recipe : profiled.recipes)
      recipe = {{entries::profile, "on"}};
    merged.merged = code.canMerge;
    Plan both = profiled;
    both.merged = code.canMerge;
    const Choice clone{entries::clone, findEntry(entries::clone)->values.back().str(), hotCode};
    const Choice polly{entries::polly, "on", hotCode};
    std::vector<Plan> plans = briefing.earlier;
    llvm::append_values(plans, both, specialise({clone, polly}, code), specialise({clone}, code),
                        merged, profiled);
    openings = makeListed(std::move(plans));
  }

  std::optional<Plan> propose(const Contest &contest, double progress) override {
    learnFrom(contest);
    if (std::optional<Plan> plan = openings->propose(contest, progress))
      return plan;
    constexpr double hybridShare = 0.25;
    std::optional<Plan> plan;
    if (progress < hybridShare)
      plan = hybrid->propose(contest, progress);
    while (!plan || briefing.hopeless.erase(*plan))
      plan = refine(contest);
    return plan;
  }

private:
  Plan refine(const Contest &contest) {
    const std::vector<BuildId> ranking = contest.race.ranking();
    const auto runnerUp = [&]() -> const Plan & {
      return contest.planOf(ranking[moves.nearFront(ranking.size(), 0.2)]);
    };
    // A runner-up can be a step away from something better than the leader.
    const Plan &base = moves.chance(0.8) ? contest.planOf(contest.race.favourite()) : runnerUp();
    const std::vector<Recipe> &known = briefing.advice.nearestFirst;
    Plan plan = base;
    if (plan.size() > 4 && moves.chance(0.08)) {
      moves.thin(plan);
    } else if (moves.chance(0.15)) {
      moves.cross(plan, runnerUp());
    } else if (!known.empty() && moves.chance(0.15)) {
      moves.transplant(plan, known[moves.nearFront(known.size(), 0.08)]);
    } else {
      do
        moves.change(plan);
      while (moves.chance(0.4));
    }
    plan = normalised(std::move(plan));
    pending.emplace_back(plan, base);
    return plan;
  }

  void learnFrom(const Contest &contest) {
    std::erase_if(pending, [&](const auto &step) {
      const auto &[plan, base] = step;
      if (contest.hasTried(plan) && contest.buildOf(plan) == contest.buildOf(base))
        moves.noteNoEffect(plan, base);
      return contest.hasTried(plan);
    });
  }

  Briefing briefing;
  std::unique_ptr<Strategy> openings, hybrid;
  Moves moves;
  std::vector<std::pair<Plan, Plan>> pending; ///< Proposals, each with the plan that it came from.
};

} // namespace

std::unique_ptr<Strategy> makeAuto(const Briefing &briefing) {
  return std::make_unique<Auto>(briefing);
}

} // namespace ct
