#include "driver/train/training_run.h"

#include "driver/measure/confirm.h"
#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/search/strategies/strategies.h"
#include "driver/train/algorithms.h"
#include "driver/train/dependencies.h"

namespace ct {
namespace {

constexpr size_t sequencesKept = 14, randomSamples = 500;
constexpr int confirmationPairs = 12, reactionPairs = 3;

double rounded(double speedup) {
  return std::round(speedup * 1000) / 1000;
}

/// Times general recipes against the baseline on fresh pairs. Recipes that give the same code
/// share a build and its result.
class Examiner {
public:
  explicit Examiner(LocalEvaluator &evaluator) : evaluator(evaluator) {}

  struct Result {
    Confirmation confirmation;
    bool isNew = false; ///< No earlier recipe gave this code.
  };

  /// Stops early at the deadline.
  llvm::Expected<std::vector<Result>> examine(llvm::ArrayRef<Recipe> recipes, int pairs,
                                              Deadline deadline) {
    std::vector<Result> results;
    while (results.size() < recipes.size() && evaluator.now() < deadline) {
      std::vector<Candidate> candidates;
      for (const Recipe &recipe :
           recipes.drop_front(results.size()).take_front(4 * evaluator.width()))
        candidates.push_back(specialise(recipe, evaluator.program.code));
      CT_TRY(built, evaluator.build(candidates, evaluator.now() + Limits().seconds));
      for (const Evaluator::Built &outcome : built) {
        const BuildId *build = std::get_if<BuildId>(&outcome);
        const bool isNew = build && !known.contains(*build);
        if (isNew)
          CT_CHECK(confirm(evaluator, *build, pairs, deadline, runLimit(), random)
                       .moveInto(known[*build]));
        results.push_back(
            {build ? known[*build] : Confirmation{.refusal = std::get<Refusal>(outcome)}, isNew});
      }
    }
    return results;
  }

private:
  Seconds runLimit() const { return 5 * evaluator.calibration().back().wallSeconds + 1s; }

  LocalEvaluator &evaluator;
  std::map<BuildId, Confirmation> known = {{baselineBuild, {Estimate{1, 1, 1}}}};
  std::mt19937_64 random;
};

/// Runs the algorithms one after another, each in a race of its own, and collects their recipes.
class TrainingRun {
public:
  TrainingRun(LocalEvaluator &evaluator, const TrainOptions &options, uint64_t seed,
              Progress &progress)
      : evaluator(evaluator), code(evaluator.program.code), options(options), seed(seed),
        progress(progress) {}

  llvm::Error runAlgorithms(Deadline deadline) {
    // With one seed, the genetic algorithms start from the first of the random samples, which are
    // built already.
    const auto space = [&] { return makeSpace(options.space, code, seed); };
    const bool refines = options.space == "full";
    const auto after = [&](double share) {
      return evaluator.now() + share * (deadline - evaluator.now());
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

  /// Each algorithm's reduced best and its update, then the candidates that gain most for their
  /// size: a leader's close relatives would fill the list, with all their idle choices, so they are
  /// last.
  std::vector<Recipe> bestRecipes() const {
    std::vector<Recipe> recipes;
    const auto add = [&](const Recipe &recipe) {
      if (recipes.size() < sequencesKept && !recipe.empty() && !llvm::is_contained(recipes, recipe))
        recipes.push_back(recipe);
    };
    for (const Candidate &leader : leaders) {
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
  llvm::Error run(llvm::StringRef name, Strategy &strategy, Deadline deadline,
                  size_t leastCandidates = 0) {
    progress.stage(name);
    CandidateSet tried(evaluator, code.units.size());
    const Race &race = tried.race;
    const Schedule schedule(tried, {timeUntil(deadline)}, deadline);
    CT_CHECK(search(tried, strategy, schedule, SIZE_MAX, [&] {
      progress.best(evaluator.evaluations(), std::exp(race.gain(race.leader())));
      return llvm::Error::success();
    }));
    for (const Candidate &candidate : tried.timedCandidates())
      effective.push_back(candidate);
    if (evaluator.evaluations() < leastCandidates) {
      CT_CHECK(breedUpTo(leastCandidates, tried));
      deadline = tried.evaluator.now() + 0.1 * options.budget;
    }
    CT_CHECK(reduce(tried, deadline, SIZE_MAX));
    leaders.push_back(tried.candidateOf(race.leader()));
    for (const BuildId build : race.ranking())
      if (const Recipe recipe = generalise(tried.candidateOf(build), code); race.gain(build) > 0.01)
        others.emplace(race.gain(build) / (4.0 + recipe.size()), recipe);
    return llvm::Error::success();
  }

  /// Half of all random candidates change no code, but nearly every cross of two that do gives new
  /// code. A program that few recipes change cannot give any number of candidates, so there is a
  /// limit.
  llvm::Error breedUpTo(size_t candidates, CandidateSet &tried) {
    progress.stage("breeding more candidates");
    const Deadline limit = evaluator.now() + 8 * options.budget;
    const std::unique_ptr<Space> space = makeSpace(options.space, code, ~seed);
    std::mt19937_64 random(seed);
    std::erase(effective, Candidate(code.units.size()));
    const auto any = [&] {
      return effective.empty() || random() % 4 == 0 ? space->draw()
                                                    : effective[random() % effective.size()];
    };
    while (evaluator.evaluations() < candidates && evaluator.now() < limit) {
      const Candidate &leader = tried.candidateOf(tried.race.leader());
      std::vector<Candidate> batch;
      while (batch.size() < std::min(8 * evaluator.width(), candidates - evaluator.evaluations())) {
        const Candidate parent = any();
        Candidate child =
            space->cross(parent, leader.size() > 0 && random() % 3 == 0 ? leader : any());
        space->mutate(child);
        batch.push_back(normalised(std::move(child)));
      }
      const Instant start = evaluator.now();
      CT_CHECK(tried.enter(batch, limit));
      CT_CHECK(tried.race.settle(evaluator.now() + 0.15 * (evaluator.now() - start), 0));
      progress.best(evaluator.evaluations(), std::exp(tried.race.gain(tried.race.leader())));
    }
    return llvm::Error::success();
  }

  LocalEvaluator &evaluator;
  const HotCode &code;
  const TrainOptions &options;
  uint64_t seed;
  Progress &progress;
  std::vector<Candidate> leaders, effective;
  std::multimap<double, Recipe, std::greater<>> others;
};

} // namespace

llvm::Expected<std::vector<Sequence>> findSequences(LocalEvaluator &evaluator,
                                                    const TrainOptions &options, uint64_t seed,
                                                    Deadline deadline, Progress &progress) {
  const Seconds toConfirm = 0.13 * options.budget;
  TrainingRun training(evaluator, options, seed, progress);
  CT_CHECK(training.runAlgorithms(deadline - toConfirm));

  // What is stored is the general recipe, so that is what is timed.
  progress.stage("confirming");
  const std::vector<Recipe> recipes = training.bestRecipes();
  CT_TRY(results, Examiner(evaluator).examine(
                      recipes, confirmationPairs,
                      evaluator.now() + (options.candidates ? options.budget : toConfirm)));
  std::vector<Sequence> sequences;
  for (const auto &[recipe, result] : llvm::zip(recipes, results))
    if (const auto &[estimate, refusal, parts, alone] = result.confirmation;
        result.isNew && !refusal && rounded(estimate.low) > 1)
      sequences.push_back(
          {recipe, rounded(estimate.speedup), rounded(estimate.low), rounded(estimate.high)});
  std::ranges::stable_sort(sequences, std::greater(), &Sequence::speedup);
  return sequences;
}

llvm::Expected<std::map<std::string, double>>
measureReactions(LocalEvaluator &evaluator, const std::vector<Recipe> &recipes, Deadline deadline) {
  CT_TRY(results, Examiner(evaluator).examine(recipes, reactionPairs, deadline));
  std::map<std::string, double> reactions;
  for (const auto &[recipe, result] : llvm::zip(recipes, results))
    reactions[keyOf(recipe)] =
        result.confirmation.refusal ? 0 : rounded(result.confirmation.estimate.speedup);
  return reactions;
}

} // namespace ct
