#include "driver/tune/strategy.h"

#include "driver/tune/moves.h"

#include <deque>

namespace ct {
namespace {

std::optional<Plan> takeFirst(std::deque<Plan> &plans) {
  if (plans.empty())
    return std::nullopt;
  Plan plan = std::move(plans.front());
  plans.pop_front();
  return plan;
}

/// The hybrid paper: the cluster's L sequences, and those L reordered.
class Hybrid : public Strategy {
public:
  explicit Hybrid(const Briefing &briefing) {
    for (const auto *recipes : {&briefing.advice.fromCluster, &briefing.advice.reordered})
      for (const Recipe &recipe : *recipes)
        plans.push_back(specialise(recipe, briefing.code));
  }
  std::optional<Plan> propose(const Contest &, double) override { return takeFirst(plans); }

private:
  std::deque<Plan> plans;
};

/// Independent samples of the same space: the yardstick for the others.
class Random : public Strategy {
public:
  explicit Random(const Briefing &briefing) : code(briefing.code), moves(code, briefing.seed) {}
  std::optional<Plan> propose(const Contest &, double) override {
    Plan plan(code.units.size());
    plan.merged = code.canMerge && moves.chance(0.5);
    do
      moves.change(plan);
    while (moves.chance(0.75));
    return plan;
  }

private:
  const HotCode &code;
  Moves moves;
};

/// Earlier winners, the broad moves and the hybrid paper's candidates; then local refinement of
/// whatever leads.
class Auto : public Strategy {
public:
  explicit Auto(Briefing given)
      : briefing(std::move(given)), hybrid(briefing), moves(briefing.code, briefing.seed),
        openings(briefing.earlier.begin(), briefing.earlier.end()) {
    const HotCode &code = briefing.code;
    Plan profiled(code.units.size()), merged(code.units.size());
    for (Recipe &recipe : profiled.recipes)
      recipe = {{entries::profile, "on"}};
    merged.merged = code.canMerge;
    Plan both = profiled;
    both.merged = code.canMerge;
    const Choice clone{entries::clone, findEntry(entries::clone)->values.back().str(), hotCode};
    const Choice polly{entries::polly, "on", hotCode};
    openings.insert(openings.end(), {both, specialise({clone, polly}, code),
                                     specialise({clone}, code), merged, profiled});
  }

  std::optional<Plan> propose(const Contest &contest, double progress) override {
    learnFrom(contest);
    if (std::optional<Plan> plan = takeFirst(openings))
      return plan;
    constexpr double hybridShare = 0.25;
    std::optional<Plan> plan;
    if (progress < hybridShare)
      plan = hybrid.propose(contest, progress);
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
  Hybrid hybrid;
  Moves moves;
  std::deque<Plan> openings;
  std::vector<std::pair<Plan, Plan>> pending; ///< Proposals, each with the plan that it came from.
};

template <typename T>
std::unique_ptr<Strategy> make(const Briefing &briefing) {
  return std::make_unique<T>(briefing);
}

constexpr std::pair<const char *, std::unique_ptr<Strategy> (*)(const Briefing &)> strategies[] = {
    {"auto", make<Auto>}, {"hybrid", make<Hybrid>}, {"random", make<Random>}};

} // namespace

std::vector<std::string> strategyNames() {
  const auto names = llvm::make_first_range(strategies);
  return {names.begin(), names.end()};
}

std::unique_ptr<Strategy> makeStrategy(llvm::StringRef name, const Briefing &briefing) {
  const auto *row = llvm::find_if(strategies, [&](const auto &row) { return name == row.first; });
  return row->second(briefing);
}

} // namespace ct
