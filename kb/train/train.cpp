#include "kb/train/train.h"

#include "kb/train/lesson.h"

#include <llvm/Config/llvm-config.h>

namespace ct {
namespace {

bool isProgram(const Path &file) {
  return !CompilerCall::parse({file}, false).valuesOf(Role::Source).empty();
}

/// Builds and profiles a program, and hands it to `work` with the end of its budget.
llvm::Error withProgram(const Path &source, const TrainOptions &options, const llvm::Twine &purpose,
                        llvm::function_ref<llvm::Error(Session &, double, Progress &)> work) {
  const double start = monotonicSeconds(), budget = options.budgetSeconds;
  Progress progress(budget);
  progress.note(purpose + " " + source.filename().string());
  const auto attempt = [&]() -> llvm::Error {
    CT_TRY(folder, TemporaryDirectory::create());
    CT_TRY(session, Session::openSource(source, folder.path(), budget, progress));
    return work(*session, start + budget, progress);
  };
  if (llvm::Error error = attempt())
    return fail("cannot train on {0}: {1}", source.string(), llvm::toString(std::move(error)));
  return llvm::Error::success();
}

std::string nameOf(const Path &source) {
  return llvm::json::fixUTF8(source.stem().string());
}

llvm::Error addProgram(KnowledgeBase &base, const Path &source, const TrainOptions &options) {
  CT_CHECK(
      withProgram(source, options, "training on",
                  [&](Session &session, double deadline, Progress &progress) -> llvm::Error {
                    CT_TRY(sequences, findSequences(session, options, options.seed + base.size(),
                                                    deadline, progress));
                    base.push_back({nameOf(source), session.subject.profile.features, sequences,
                                    static_cast<int64_t>(session.machine->evaluations()), cpuName(),
                                    LLVM_VERSION_STRING, options.command});
                    return llvm::Error::success();
                  }));
  return writeBase(options.output, base);
}

llvm::Error addReactions(KnowledgeBase &base, const Path &source, const TrainOptions &options) {
  auto &reactions = std::ranges::find(base, nameOf(source), &TrainedProgram::name)->reactions;
  std::vector<Recipe> missing = probes(base);
  std::erase_if(missing, [&](const Recipe &recipe) { return reactions.contains(keyOf(recipe)); });
  if (missing.empty())
    return llvm::Error::success();
  CT_CHECK(withProgram(source, options, "trying the best recipes on",
                       [&](Session &session, double deadline, Progress &) -> llvm::Error {
                         deadline += options.candidates ? 3 * options.budgetSeconds : 0;
                         CT_TRY(measured, measureReactions(session, missing, deadline));
                         reactions.merge(measured);
                         return llvm::Error::success();
                       }));
  return writeBase(options.output, base);
}

} // namespace

llvm::Expected<KnowledgeBase> train(const TrainOptions &options) {
  std::vector<Path> sources = listDirectory(options.corpus);
  std::erase_if(sources, std::not_fn(isProgram));
  if (sources.empty())
    return fail("{0} is not a folder with C or C++ programs in it", options.corpus.string());
  std::map<std::string, Path> byName;
  for (const Path &source : sources)
    if (const auto [other, isNew] = byName.try_emplace(nameOf(source), source); !isNew)
      return fail("{0} and {1} would have the same name in the base; rename one",
                  other->second.string(), source.string());

  CT_TRY(base, readBaseIfAny(options.output));
  for (const Path &source : sources)
    if (!std::ranges::count(base, nameOf(source), &TrainedProgram::name))
      CT_CHECK(addProgram(base, source, options));
  for (const Path &source : sources)
    CT_CHECK(addReactions(base, source, options));
  return std::move(base);
}

} // namespace ct
