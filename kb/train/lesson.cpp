#include "kb/train/lesson.h"

#include "driver/measure/confirm.h"
#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/strategy/strategy.h"
#include "kb/train/algorithms.h"
#include "kb/train/dependencies.h"

namespace ct {
namespace {

constexpr size_t maxSequences = 14, randomSamples = 500;
constexpr int confirmationPairs = 12, reactionPairs = 3;

double rounded(double speedup) {
  return std::round(speedup * 1000) / 1000;
}

/// Times general recipes against the baseline on fresh pairs. Recipes that give the same code
/// share a build and its result.
class Examiner {
public:
  explicit Examiner(Session &session) : session(session) {}

  struct Result {
    Confirmation confirmation;
    bool isNew = false; ///< No earlier recipe gave this code.
  };

  /// Stops early at the deadline.
  llvm::Expected<std::vector<Result>> examine(llvm::ArrayRef<Recipe> recipes, int pairs,
                                              double deadline) {
    Machine &machine = *session.machine;
    std::vector<Result> results;
    while (results.size() < recipes.size() && machine.now() < deadline) {
      std::vector<Plan> plans;
      for (const Recipe &recipe :
           recipes.drop_front(results.size()).take_front(4 * machine.width()))
        plans.push_back(specialise(recipe, session.subject.code));
      CT_TRY(built, machine.build(plans, machine.now() + Limits().seconds));
      for (const Arena::Built &outcome : built) {
        const BuildId *build = std::get_if<BuildId>(&outcome);
        const bool isNew = build && !known.contains(*build);
        if (isNew)
          CT_CHECK(confirm(machine, *build, pairs, deadline, runLimit(), random)
                       .moveInto(known[*build]));
        results.push_back(
            {build ? known[*build] : Confirmation{.refusal = std::get<Refusal>(outcome)}, isNew});
      }
    }
    return results;
  }

private:
  double runLimit() const { return 5 * session.calibration.back().wallSeconds + 1; }

  Session &session;
  std::map<BuildId, Confirmation> known = {{baselineBuild, {Estimate{1, 1, 1}}}};
  std::mt19937_64 random;
};

/// Runs the algorithms one after another, each in a race of its own, and collects their recipes.
class Lesson {
public:
  Lesson(Session &session, const TrainOptions &options, uint64_t seed, Progress &progress)
      : session(session), code(session.subject.code), options(options), seed(seed),
        progress(progress) {}

  llvm::Error runAlgorithms(double deadline) {
    // With one seed, the genetic algorithms start from the first of the random samples, which are
    // built already.
    const auto space = [&] { return makeSpace(options.space, code, seed); };
    const bool refines = options.space == "full";
    const auto after = [&](double share) {
      return session.machine->now() + share * (deadline - session.machine->now());
    };
    CT_CHECK(run("random search", *makeSampling(space(), randomSamples), after(0.25)));
    CT_CHECK(run("genetic search by rank", *makeGenetic(space(), {Selection::Rank}, seed),
                 after(refines ? 0.25 : 0.5)));
    CT_CHECK(run("genetic search by tournament",
                 *makeGenetic(space(), {Selection::Tournament}, seed), after(refines ? 0.33 : 1),
                 refines ? 0 : options.candidates));
    // No advice, so that what the base says of one program owes nothing to the others.
    if (refines)
      CT_CHECK(run("refining", *makeAuto({.code = code, .earlier = leaders, .seed = seed}),
                   deadline, options.candidates));
    return llvm::Error::success();
  }

  /// Each algorithm's reduced best and its update, then the plans that gain most for their size:
  /// a leader's close relatives would fill the list, with all their idle choices, so they are last.
  std::vector<Recipe> bestRecipes() const {
    std::vector<Recipe> recipes;
    const auto add = [&](const Recipe &recipe) {
      if (recipes.size() < maxSequences && !recipe.empty() && !llvm::is_contained(recipes, recipe))
        recipes.push_back(recipe);
    };
    for (const Plan &leader : leaders) {
      add(generalise(leader, code));
      add(followDependencies(generalise(leader, code)));
    }
    for (const auto &[worth, recipe] : others)
      if (llvm::none_of(recipes, [&](const Recipe &kept) {
            return llvm::all_of(
                kept, [&](const Choice &choice) { return llvm::is_contained(recipe, choice); });
          }))
        add(recipe);
    for (const auto &[worth, recipe] : others)
      add(recipe);
    return recipes;
  }

private:
  llvm::Error run(llvm::StringRef name, Strategy &strategy, double deadline,
                  size_t leastCandidates = 0) {
    progress.stage(name);
    Contest contest(*session.machine, session.calibration, code.units.size());
    const Race &race = contest.race;
    const Schedule schedule(contest, deadline - contest.arena.now(), deadline);
    CT_CHECK(search(contest, strategy, schedule, SIZE_MAX, [&] {
      progress.best(session.machine->evaluations(), std::exp(race.gain(race.leader())));
      return llvm::Error::success();
    }));
    for (const Plan &plan : contest.timedPlans())
      effective.push_back(plan);
    if (session.machine->evaluations() < leastCandidates) {
      CT_CHECK(breedUpTo(leastCandidates, contest));
      deadline = contest.arena.now() + 0.1 * options.budgetSeconds;
    }
    CT_CHECK(reduce(contest, deadline, SIZE_MAX));
    leaders.push_back(contest.planOf(race.leader()));
    for (const BuildId build : race.ranking())
      if (const Recipe recipe = generalise(contest.planOf(build), code); race.gain(build) > 0.01)
        others.emplace(race.gain(build) / (4.0 + recipe.size()), recipe);
    return llvm::Error::success();
  }

  /// Half of all random plans change no code, but nearly every cross of two that do gives new code.
  /// A program that few recipes change cannot give any number of candidates, so there is a limit.
  llvm::Error breedUpTo(size_t candidates, Contest &contest) {
    progress.stage("breeding more candidates");
    Machine &machine = *session.machine;
    const double limit = machine.now() + 8 * options.budgetSeconds;
    const std::unique_ptr<Space> space = makeSpace(options.space, code, ~seed);
    std::mt19937_64 random(seed);
    std::erase(effective, Plan(code.units.size()));
    const auto any = [&] {
      return effective.empty() || random() % 4 == 0 ? space->draw()
                                                    : effective[random() % effective.size()];
    };
    while (machine.evaluations() < candidates && machine.now() < limit) {
      const Plan &leader = contest.planOf(contest.race.leader());
      std::vector<Plan> plans;
      while (plans.size() < std::min(8 * machine.width(), candidates - machine.evaluations())) {
        Plan child = space->cross(any(), leader.size() > 0 && random() % 3 == 0 ? leader : any());
        space->mutate(child);
        plans.push_back(normalised(std::move(child)));
      }
      const double start = machine.now();
      CT_CHECK(contest.enter(plans, limit));
      CT_CHECK(contest.race.settle(machine.now() + 0.15 * (machine.now() - start), 0));
      progress.best(machine.evaluations(), std::exp(contest.race.gain(contest.race.leader())));
    }
    return llvm::Error::success();
  }

  Session &session;
  const HotCode &code;
  const TrainOptions &options;
  uint64_t seed;
  Progress &progress;
  std::vector<Plan> leaders, effective;
  std::multimap<double, Recipe, std::greater<>> others;
};

} // namespace

llvm::Expected<std::vector<Sequence>> findSequences(Session &session, const TrainOptions &options,
                                                    uint64_t seed, double deadline,
                                                    Progress &progress) {
  const double toConfirm = 0.13 * options.budgetSeconds;
  Lesson lesson(session, options, seed, progress);
  CT_CHECK(lesson.runAlgorithms(deadline - toConfirm));

  // What is stored is the general recipe, so that is what is timed.
  progress.stage("confirming");
  const std::vector<Recipe> recipes = lesson.bestRecipes();
  CT_TRY(results,
         Examiner(session).examine(recipes, confirmationPairs,
                                   session.machine->now() +
                                       (options.candidates ? options.budgetSeconds : toConfirm)));
  std::vector<Sequence> sequences;
  for (const auto &[recipe, result] : llvm::zip(recipes, results))
    if (const auto &[estimate, refusal, parts] = result.confirmation;
        result.isNew && !refusal && rounded(estimate.low) > 1)
      sequences.push_back(
          {recipe, rounded(estimate.speedup), rounded(estimate.low), rounded(estimate.high)});
  std::ranges::stable_sort(sequences, std::greater(), &Sequence::speedup);
  return sequences;
}

llvm::Expected<std::map<std::string, double>>
measureReactions(Session &session, const std::vector<Recipe> &recipes, double deadline) {
  CT_TRY(results, Examiner(session).examine(recipes, reactionPairs, deadline));
  std::map<std::string, double> reactions;
  for (const auto &[recipe, result] : llvm::zip(recipes, results))
    reactions[keyOf(recipe)] =
        result.confirmation.refusal ? 0 : rounded(result.confirmation.estimate.speedup);
  return reactions;
}

} // namespace ct
