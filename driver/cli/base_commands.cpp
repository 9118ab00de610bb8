#include "driver/cli/executor_options.h"
#include "driver/cli/settings.h"
#include "driver/cli/timing_lock.h"
#include "driver/executor/slurm.h"
#include "driver/train/space.h"
#include "driver/train/train.h"
#include "kb/local.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

Answer listing(const KnowledgeBase &base) {
  std::vector<Arguments> rows = {{"program", "tried", "sequences", "best", "recipe"}};
  for (const TrainedProgram &program : base) {
    rows.push_back({program.name, std::to_string(program.evaluations),
                    std::to_string(program.sequences.size())});
    if (!program.sequences.empty())
      llvm::append_values(rows.back(), formatText("{:.2f}x", program.sequences.front().speedup),
                          describe(program.sequences.front().recipe));
  }
  return {llvm::json::Object{{"programs", base}}, formatTable(rows)};
}

void describeTraining(po::options_description &options) {
  auto add = options.add_options();
  add("corpus", po::value<std::string>()->value_name("DIR"),
      "a folder of one-file C or C++ programs that run with no arguments");
  add("output,o", po::value<std::string>()->value_name("FILE")->default_value("base.json"),
      "the base to make or add to; programs that it has are skipped");
  add("budget", po::value<std::string>()->value_name("TIME")->default_value("60s"),
      "wall time for each program");
  add("candidates", po::value<std::string>()->value_name("N")->default_value("0"),
      "run at least this many for each program, even past the budget");
  add("space", po::value<std::string>()->value_name("NAME")->default_value("full"),
      "full, or paper: 40 of clang's passes in any order");
  add("seed", po::value<std::string>()->value_name("N")->default_value("1"), "seed of the search");
  describeExecutor(options);
}

llvm::Expected<Answer> runTraining(Invocation &invocation) {
  const po::variables_map &values = invocation.values;
  if (!values.contains("corpus"))
    throw po::error("name the folder of programs to train on");
  const TrainOptions options{
      resolve(invocation.directory, values["corpus"].as<std::string>()),
      resolve(invocation.directory, values["output"].as<std::string>()),
      durationOption(values, "budget"),
      countOption(values, "candidates", 0),
      nameOption(values, "space", spaceNames()),
      countOption(values, "seed", 0),
      llvm::json::fixUTF8("clang-tune " + llvm::join(invocation.words, " "))};
  const std::optional<SlurmOptions> slurm = slurmOptionsOf(invocation);
  CT_CHECK(takeTimingLock());
  std::unique_ptr<Executor> executor = makeLocalExecutor(performTrainingTask);
  if (slurm) {
    CT_TRY(cluster, SlurmExecutor::open(*slurm, options.output));
    CT_CHECK(cluster->awaitEarlierJobs(never));
    executor = std::move(cluster);
  }
  CT_TRY(base, train(options, *executor));
  return listing(base);
}

Answer written(const KnowledgeBase &base, const Path &file, const Invocation &invocation) {
  Answer answer = listing(base);
  answer.text = formatText("{} has {} program{}.\n", displayName(file, invocation.directory),
                           base.size(), base.size() == 1 ? "" : "s");
  return answer;
}

/// Nothing is written unless every file can be read.
llvm::Expected<Answer> mergeBases(llvm::ArrayRef<std::string> files, const Path &target,
                                  const Invocation &invocation) {
  KnowledgeBase added;
  for (const std::string &file : files) {
    CT_TRY(base, readBase(file));
    merge(added, base);
  }
  CT_CHECK(takeTimingLock());
  CT_TRY(base, mergeIntoFile(target, added));
  return written(base, target, invocation);
}

llvm::Expected<Answer> runKb(Invocation &invocation) {
  const po::variables_map &values = invocation.values;
  const Arguments words = values.contains("file") ? values["file"].as<Arguments>() : Arguments();
  llvm::ArrayRef<std::string> files = words;
  const bool hasAction =
      !words.empty() && llvm::is_contained({"list", "merge", "export"}, words.front());
  const std::string action = hasAction ? words.front() : "list";
  files = files.drop_front(hasAction);
  if (action != "merge" && values.contains("output"))
    throw po::error("--output goes with `kb merge`");
  if (action == "list" ? files.size() > 1 : action == "merge" ? files.empty() : files.size() != 1)
    throw po::error("`kb " + action + "` takes " +
                    (action == "merge" ? "one file or more" : "one file"));
  if (action == "list") {
    CT_TRY(base, files.empty() ? readAllBases() : readBase(files.front()));
    return listing(base);
  }
  CT_TRY(local, localBasePath());
  if (action == "export")
    return mergeBases(isFile(local) ? Arguments{local} : Arguments(),
                      resolve(invocation.directory, files.front()), invocation);
  return mergeBases(files,
                    values.contains("output")
                        ? resolve(invocation.directory, values["output"].as<std::string>())
                        : local,
                    invocation);
}

void describeKb(po::options_description &options) {
  auto add = options.add_options();
  add("file", po::value<Arguments>()->value_name("FILE"), "a knowledge base");
  add("output,o", po::value<std::string>()->value_name("FILE"),
      "the base to merge into, in place of your local one");
}

} // namespace

const CliCommand trainCommand = {
    "train",          "corpus",
    "[options] DIR",  "Measure a folder of programs into a knowledge base.",
    describeTraining, runTraining};

const CliCommand kbCommand = {"kb",
                              "file",
                              "[list] [FILE] | merge FILE... [-o FILE] | export FILE",
                              "List knowledge bases, merge them into yours, or export yours.",
                              describeKb,
                              runKb,
                              -1};

} // namespace ct
