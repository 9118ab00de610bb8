#include "driver/strategy/broad_moves.h"
#include "driver/strategy/moves.h"
#include "driver/strategy/steps.h"
#include "driver/strategy/strategy.h"
#include "driver/strategy/surrogate.h"

namespace ct {
namespace {

/// Earlier winners, the broad moves, the base's prior and the hybrid paper's candidates; then local
/// refinement of whatever leads. Where runs are what is scarce, many plans are sketched and the
/// most promising run.
class Auto : public Strategy {
public:
  explicit Auto(Briefing given)
      : briefing(std::move(given)), moves(briefing.code, briefing.seed),
        sweeps(sweepsFor(briefing.code)),
        hybrid(specialiseEach(briefing.advice.hybrid(), briefing.code)) {
    const HotCode &code = briefing.code;
    std::vector<Plan> plans = briefing.earlier;
    for (const Plan &opening : openingsFor(code)) {
      plans.push_back(normalised(opening));
      steps.add(Plan(code.units.size()), plans.back());
    }
    openings = makeListed(std::move(plans));
    pool = specialiseEach(briefing.advice.promising, code);
    prior = llvm::ArrayRef(pool).take_front(6);
    llvm::append_range(pool, specialiseEach(briefing.advice.fromCluster, code));
    std::set<Plan> seen;
    std::erase_if(pool, [&](const Plan &plan) { return !seen.insert(plan).second; });
  }

  llvm::Error prepare(Contest &contest, double, double deadline) override {
    learnFrom(contest);
    shortlist.reset();
    if (opened)
      pile = steps.pileOnto(contest.planOf(contest.race.favourite()), contest, moves);
    const size_t width = contest.arena.width(), breadth = breadthOf(contest, deadline);
    ranks = breadth >= 3;
    if (!opened || !ranks || hasConverged(contest))
      return llvm::Error::success();
    // What was sketched before costs nothing to rank again.
    std::erase_if(pool, [&](const Plan &plan) { return contest.hasTried(plan); });
    for (size_t added = 0; added < breadth * width; ++added)
      if (Plan plan = added % 2 ? draw(contest, 1) : leap(contest);
          !contest.hasTried(plan) && !llvm::is_contained(pool, plan))
        pool.push_back(std::move(plan));
    CT_CHECK(rankByPromise(contest, briefing.code, pool, deadline).moveInto(pool));
    pool.resize(std::min(pool.size(), maxPool));
    if (!pool.empty())
      shortlist = makeListed(llvm::ArrayRef(pool).take_front(width));
    return llvm::Error::success();
  }

  std::optional<Plan> propose(const Contest &contest, double progress) override {
    if (pile)
      return std::exchange(pile, std::nullopt);
    if (shortlist)
      return shortlist->propose(contest, progress);
    if (std::optional<Plan> plan = openings->propose(contest, progress))
      return plan;
    if (std::optional<Plan> plan = addNext(sweeps, contest))
      return plan;
    // Where runs are scarce, the base's recipes must earn theirs like any others.
    if (const bool wasOpened = std::exchange(opened, true); !ranks || !wasOpened)
      if (std::optional<Plan> plan = addNext(prior, contest))
        return plan;
    return hasConverged(contest) ? std::nullopt : std::optional(draw(contest, progress));
  }

private:
  static constexpr size_t maxPool = 200;

  /// How many plans to sketch for each that runs: as many as a limit on evaluations leaves time
  /// for, or as take half the time of a run.
  size_t breadthOf(const Contest &contest, double deadline) const {
    const Arena &arena = contest.arena;
    const Race &race = contest.race;
    const double toBuild = arena.buildSeconds(contest.planOf(race.leader())) / arena.width();
    const double toRun = 3 * race.runSeconds(race.leader());
    const double spare =
        (deadline - arena.now()) / (briefing.evaluations - race.size()) - toBuild - toRun;
    return static_cast<size_t>(std::clamp(std::max(spare, toRun) / 2 / toBuild, 0.0, 8.0));
  }

  /// The last two thirds of many candidates brought no new leader.
  bool hasConverged(const Contest &contest) const {
    return contest.race.size() >= std::max<size_t>(200, 3 * triedWhenLeaderCame);
  }

  /// Uses up the plans at the front that would bring nothing new.
  std::optional<Plan> addNext(std::vector<Plan> &plans, const Contest &contest) {
    const Plan &base = contest.planOf(contest.race.favourite());
    while (!plans.empty()) {
      Plan plan = onTopOf(base, plans.front());
      plans.erase(plans.begin());
      if (!contest.hasTried(plan)) {
        steps.add(base, plan);
        return plan;
      }
    }
    return std::nullopt;
  }

  Plan draw(const Contest &contest, double progress) {
    constexpr double hybridShare = 0.25;
    std::optional<Plan> plan;
    if (progress < hybridShare)
      plan = addNext(hybrid, contest);
    while (!plan || briefing.hopeless.erase(*plan))
      plan = refine(contest);
    return *plan;
  }

  /// A sketch costs no run, so it can be spent far from the leader.
  Plan leap(const Contest &contest) {
    Plan plan = moves.chance(0.5) ? contest.planOf(contest.race.favourite())
                                  : Plan(briefing.code.units.size());
    moves.cross(plan, moves.randomPlan());
    return normalised(std::move(plan));
  }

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
    steps.add(base, plan);
    return plan;
  }

  void learnFrom(const Contest &contest) {
    if (std::exchange(leader, contest.race.leader()) != contest.race.leader())
      triedWhenLeaderCame = contest.race.size();
    std::erase_if(pending, [&](const auto &step) {
      const auto &[plan, base] = step;
      if (!contest.hasTried(plan))
        return false;
      const std::optional<BuildId> build = contest.buildOf(plan), before = contest.buildOf(base);
      if (build == before)
        moves.noteNoEffect(plan, base);
      // Only a change that won the lead is surely a gain.
      const Race &race = contest.race;
      const bool won = build != before && build == leader;
      moves.noteSaving(plan, base,
                       won ? std::exp(-race.gain(*before)) - std::exp(-race.gain(leader)) : 0);
      return true;
    });
  }

  Briefing briefing;
  Moves moves;
  std::unique_ptr<Strategy> openings, shortlist;
  std::vector<Plan> sweeps, prior, hybrid; ///< Yet to be tried on top of the leader.
  Steps steps;
  std::optional<Plan> pile;
  bool opened = false, ranks = false;
  std::vector<Plan> pool; ///< Sketched but not tried, the most promising first.
  BuildId leader = baselineBuild;
  size_t triedWhenLeaderCame = 0;
  std::vector<std::pair<Plan, Plan>> pending; ///< Proposals, each with the plan that it came from.
};

} // namespace

std::unique_ptr<Strategy> makeAuto(const Briefing &briefing) {
  return std::make_unique<Auto>(briefing);
}

} // namespace ct
