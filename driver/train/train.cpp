#include "driver/train/train.h"

#include "driver/train/training_run.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>

namespace ct {
namespace json = llvm::json;
namespace {

bool isProgram(const Path &file) {
  return !CompilerCall::parse({file}, false).valuesOf(Role::Source).empty();
}

/// Builds and profiles a program, and hands it to `work` with the end of its budget.
llvm::Error
withProgram(const Path &source, const TrainOptions &options, const llvm::Twine &purpose,
            llvm::function_ref<llvm::Error(LocalEvaluator &, Deadline, Progress &)> work) {
  const Budget budget{options.budget};
  Progress progress(budget.total);
  progress.note(purpose + " " + source.filename().string());
  const auto attempt = [&]() -> llvm::Error {
    CT_TRY(folder, TemporaryDirectory::create());
    CT_TRY(evaluator, prepareSource(source, folder.path(), budget, progress));
    return work(*evaluator, budget.end(), progress);
  };
  if (llvm::Error error = attempt())
    return fail("cannot train on {}: {}", source.string(), llvm::toString(std::move(error)));
  return llvm::Error::success();
}

std::string nameOf(const Path &source) {
  return llvm::json::fixUTF8(source.stem().string());
}

/// With recipes it is for the program's reactions to those, and without for its search.
Task taskFor(const Path &source, const TrainOptions &options, uint64_t seed,
             const std::vector<Recipe> &recipes = {}) {
  return json::Object{{"kind", "training"},
                      {"source", llvm::toHex(source.native())},
                      {"budget", options.budget.count()},
                      {"candidates", options.candidates},
                      {"space", options.space},
                      {"seed", seed},
                      {"recipes", recipes}};
}

llvm::Expected<TrainOptions> optionsIn(const Task &task) {
  TrainOptions options;
  CT_TRY(seconds, fieldOf<double>(task, "budget"));
  options.budget = Seconds(seconds);
  CT_CHECK(fieldOf<uint64_t>(task, "candidates").moveInto(options.candidates));
  CT_CHECK(fieldOf<std::string>(task, "space").moveInto(options.space));
  CT_CHECK(fieldOf<uint64_t>(task, "seed").moveInto(options.seed));
  return options;
}

/// Each result is a program, which is merged into the base and saved as it arrives.
llvm::Error addResults(KnowledgeBase &base, const Batch &batch, const TrainOptions &options,
                       Executor &executor) {
  return executor.run(batch, [&](size_t, const json::Value &result) -> llvm::Error {
    CT_TRY(program, fieldOf<TrainedProgram>(result, "program"));
    program.command = options.command;
    if (const auto known = std::ranges::find(base, program.name, &TrainedProgram::name);
        known == base.end())
      base.push_back(program);
    else
      known->reactions.merge(program.reactions);
    return writeBase(options.output, base);
  });
}

} // namespace

llvm::Expected<KnowledgeBase> train(const TrainOptions &options, Executor &executor) {
  std::vector<Path> sources = listDirectory(options.corpus);
  std::erase_if(sources, std::not_fn(isProgram));
  if (sources.empty())
    return fail("{} is not a folder with C or C++ programs in it", options.corpus.string());
  std::map<std::string, Path> byName;
  for (const Path &source : sources)
    if (const auto [other, isNew] = byName.try_emplace(nameOf(source), source); !isNew)
      return fail("{} and {} would have the same name in the base; rename one",
                  other->second.string(), source.string());

  CT_TRY(base, readBaseIfAny(options.output));
  Batch searches, reactions;
  for (const auto &[index, source] : llvm::enumerate(sources))
    if (!std::ranges::contains(base, nameOf(source), &TrainedProgram::name))
      searches.tasks.push_back(taskFor(source, options, options.seed + index));
  CT_CHECK(addResults(base, searches, options, executor));

  const std::vector<Recipe> best = probes(base);
  for (const Path &source : sources) {
    const auto &known = std::ranges::find(base, nameOf(source), &TrainedProgram::name)->reactions;
    std::vector<Recipe> missing = best;
    std::erase_if(missing, [&](const Recipe &recipe) { return known.contains(keyOf(recipe)); });
    if (!missing.empty())
      reactions.tasks.push_back(taskFor(source, options, 0, missing));
  }
  CT_CHECK(addResults(base, reactions, options, executor));
  return std::move(base);
}

llvm::Expected<json::Value> performTrainingTask(const Task &task) {
  CT_TRY(options, optionsIn(task));
  CT_TRY(recipes, fieldOf<std::vector<Recipe>>(task, "recipes"));
  CT_TRY(name, fieldOf<std::string>(task, "source"));
  const Path source = llvm::fromHex(name);
  TrainedProgram program{.name = nameOf(source), .cpu = cpuName(), .llvm = LLVM_VERSION_STRING};
  const auto search = [&](LocalEvaluator &evaluator, Deadline deadline, Progress &progress) {
    program.features = evaluator.program.profile.features;
    llvm::Error error = findSequences(evaluator, options, options.seed, deadline, progress)
                            .moveInto(program.sequences);
    program.evaluations = static_cast<int64_t>(evaluator.evaluations());
    return error;
  };
  const auto react = [&](LocalEvaluator &evaluator, Deadline deadline, Progress &) {
    return measureReactions(evaluator, recipes,
                            deadline + (options.candidates ? 3 * options.budget : 0s))
        .moveInto(program.reactions);
  };
  CT_CHECK(recipes.empty() ? withProgram(source, options, "training on", search)
                           : withProgram(source, options, "trying the best recipes on", react));
  return json::Object{{"program", program}};
}

} // namespace ct
