#include "kb/train/train.h"

#include "driver/measure/confirm.h"
#include "driver/replay/compile.h"
#include "driver/support/installation.h"
#include "driver/tune/reduce.h"
#include "driver/tune/search.h"
#include "driver/tune/session.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Process.h>

namespace ct {
namespace {

constexpr size_t maxSequences = 6;

bool isProgram(const Path &file) {
  return !CompilerCall::parse({file}, false).valuesOf(Role::Source).empty();
}

/// Through the wrapper, with records of its own and no cache.
llvm::Expected<Path> buildProgram(const Path &source, const Path &folder) {
  const Path program = folder / "program";
  const Command command{
      .arguments = {wrapperPath(source.extension() != ".c"), "-O3", source, "-lm", "-o", program},
      .environment = {
          {"XDG_CACHE_HOME", folder}, {"CLANG_TUNE_DIR", folder}, {"CLANG_TUNE_RUN", ""}}};
  CT_CHECK(runToSuccess(command, {}));
  return program;
}

/// The reduced leader, then the plans that gain most for their size: the leader's close relatives
/// would fill the list, with all their idle choices.
std::vector<Recipe> bestRecipes(const Contest &contest, const HotCode &code) {
  const Race &race = contest.race;
  std::vector<BuildId> builds = race.ranking();
  std::ranges::stable_sort(builds, std::greater(), [&](BuildId build) {
    return race.gain(build) / (4.0 + generalise(contest.planOf(build), code).size());
  });
  builds.insert(builds.begin(), race.leader());
  std::vector<Recipe> recipes;
  for (const BuildId build : builds)
    if (const Recipe recipe = generalise(contest.planOf(build), code);
        recipes.size() < maxSequences && !recipe.empty() &&
        llvm::none_of(recipes, [&](const Recipe &kept) {
          return llvm::all_of(
              kept, [&](const Choice &choice) { return llvm::is_contained(recipe, choice); });
        }))
      recipes.push_back(recipe);
  return recipes;
}

/// What is stored is the general recipe, so that is what is timed, on fresh pairs.
llvm::Expected<std::vector<Sequence>> confirmSequences(Session &session, const Schedule &schedule,
                                                       double deadline, uint64_t seed) {
  const std::vector<Recipe> recipes = bestRecipes(*session.contest, session.subject.code);
  std::vector<Plan> plans;
  plans.reserve(recipes.size());
  for (const Recipe &recipe : recipes)
    plans.push_back(specialise(recipe, session.subject.code));
  Machine &machine = *session.machine;
  CT_TRY(built, machine.build(plans, deadline));
  std::mt19937_64 random(seed);
  std::vector<Sequence> sequences;
  std::set<BuildId> seen = {baselineBuild};
  for (const auto &[index, result] : llvm::enumerate(built)) {
    const BuildId *build = std::get_if<BuildId>(&result);
    if (!build || session.contest->race.refusal(*build) || !seen.insert(*build).second)
      continue;
    const double until = machine.now() + (deadline - machine.now()) / (built.size() - index);
    CT_TRY(confirmation, confirm(machine, *build, 30, until, schedule.runLimit(), random));
    if (const Estimate &estimate = confirmation.estimate; !confirmation.refusal && estimate.low > 1)
      sequences.push_back({recipes[index], estimate.speedup, estimate.low, estimate.high});
  }
  std::ranges::stable_sort(sequences, std::greater(), &Sequence::speedup);
  return sequences;
}

llvm::Expected<TrainedProgram> trainOne(const Path &source, uint64_t seed,
                                        const TrainOptions &options) {
  const double start = monotonicSeconds(), budget = options.budgetSeconds;
  Progress progress(llvm::errs(), llvm::sys::Process::StandardErrIsDisplayed(), budget,
                    [&] { return monotonicSeconds() - start; });
  progress.note("training on " + source.filename().string());
  CT_TRY(folder, TemporaryDirectory::create());
  CT_TRY(program, buildProgram(source, folder.path()));
  const TuneOptions tuning{.workload = {.command = {program}, .directory = folder.path()},
                           .budgetSeconds = budget};
  CT_TRY(session, Session::open(tuning, RecordStore(folder.path() / "clang-tune"), start + budget,
                                progress));
  Contest &contest = *session->contest;
  const Features &features = session->subject.profile.features;

  progress.stage("searching");
  // The search ends sooner than in `tune`: a recipe that others start from must be well reduced.
  const Schedule schedule(contest, budget, start + 0.8 * budget);
  // No advice, so that what the base says of one program owes nothing to the others.
  const Briefing briefing{.code = session->subject.code, .seed = seed};
  CT_CHECK(search(contest, *makeStrategy("auto", briefing), schedule, SIZE_MAX, [&] {
    progress.best(contest.race.size(), std::exp(contest.race.gain(contest.race.leader())));
    return llvm::Error::success();
  }));
  progress.stage("reducing the winner");
  CT_CHECK(reduce(contest, start + 0.85 * budget, SIZE_MAX));
  progress.stage("confirming");
  CT_TRY(sequences, confirmSequences(*session, schedule, start + budget, seed));
  return TrainedProgram{source.stem(),  features,
                        sequences,      static_cast<int64_t>(contest.race.size()),
                        cpuName(),      LLVM_VERSION_STRING,
                        options.command};
}

} // namespace

llvm::Expected<KnowledgeBase> train(const TrainOptions &options) {
  std::vector<Path> sources = listDirectory(options.corpus);
  std::erase_if(sources, std::not_fn(isProgram));
  if (sources.empty())
    return fail("{0} is not a folder with C or C++ programs in it", options.corpus.string());
  KnowledgeBase base;
  if (isFile(options.output))
    CT_CHECK(readBase(options.output).moveInto(base));
  for (const Path &source : sources) {
    if (std::ranges::count(base, source.stem().string(), &TrainedProgram::name))
      continue;
    llvm::Expected<TrainedProgram> program = trainOne(source, options.seed + base.size(), options);
    if (!program)
      return fail("cannot train on {0}: {1}", source.string(), llvm::toString(program.takeError()));
    base.push_back(std::move(*program));
    CT_CHECK(writeBase(options.output, base));
  }
  return base;
}

} // namespace ct
