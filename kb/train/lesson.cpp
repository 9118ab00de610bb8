#include "kb/train/lesson.h"

#include "driver/measure/confirm.h"
#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/strategy/strategy.h"
#include "kb/train/algorithms.h"
#include "kb/train/dependencies.h"

namespace ct {
namespace {

constexpr size_t maxSequences = 12, randomSamples = 500;
constexpr int confirmationPairs = 20, reactionPairs = 5;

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
                 *makeGenetic(space(), {Selection::Tournament}, seed), after(refines ? 0.33 : 1)));
    // No advice, so that what the base says of one program owes nothing to the others.
    if (refines)
      CT_CHECK(
          run("refining", *makeAuto({.code = code, .earlier = leaders, .seed = seed}), deadline));
    // A program that few recipes change cannot give any number of candidates.
    for (size_t extra = 1; session.machine->evaluations() < options.candidates && extra <= 20;
         ++extra)
      CT_CHECK(run("random search",
                   *makeSampling(makeSpace(options.space, code, ~seed + extra),
                                 2 * (options.candidates - session.machine->evaluations())),
                   session.machine->now() + options.budgetSeconds / 6));
    return llvm::Error::success();
  }

  /// Each algorithm's reduced best and its update, then the plans that gain most for their size:
  /// a leader's close relatives would fill the list, with all their idle choices.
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
    return recipes;
  }

private:
  llvm::Error run(llvm::StringRef name, Strategy &strategy, double deadline) {
    progress.stage(name);
    Contest contest(*session.machine, session.calibration, code.units.size());
    const Race &race = contest.race;
    const Schedule schedule(contest, deadline - contest.arena.now(), deadline);
    CT_CHECK(search(contest, strategy, schedule, SIZE_MAX, [&] {
      progress.best(session.machine->evaluations(), std::exp(race.gain(race.leader())));
      return llvm::Error::success();
    }));
    CT_CHECK(reduce(contest, deadline, SIZE_MAX));
    leaders.push_back(contest.planOf(race.leader()));
    for (const BuildId build : race.ranking())
      if (const Recipe recipe = generalise(contest.planOf(build), code); race.gain(build) > 0.01)
        others.emplace(race.gain(build) / (4.0 + recipe.size()), recipe);
    return llvm::Error::success();
  }

  Session &session;
  const HotCode &code;
  const TrainOptions &options;
  uint64_t seed;
  Progress &progress;
  std::vector<Plan> leaders;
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
         Examiner(session).examine(recipes, confirmationPairs, session.machine->now() + toConfirm));
  std::vector<Sequence> sequences;
  for (const auto &[recipe, result] : llvm::zip(recipes, results))
    if (const auto &[estimate, refusal] = result.confirmation;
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
