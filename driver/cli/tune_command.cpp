#include "driver/cli/executor_options.h"
#include "driver/cli/settings.h"
#include "driver/cli/timing_lock.h"
#include "driver/cli/tune_answer.h"
#include "driver/search/strategies/strategies.h"
#include "driver/tune/verify.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

void describeOptions(po::options_description &options) {
  const auto text = [](const char *name) { return po::value<std::string>()->value_name(name); };
  const auto list = [](const char *name) { return po::value<Arguments>()->value_name(name); };
  auto add = options.add_options();
  add("budget", text("TIME"),
      "all wall time, profiling and confirmation included; by default 60s, or more if the project "
      "needs it");
  add("evaluations", text("N"), "run at most this many distinct candidates");
  add("strategy", text("NAME")->default_value("auto"), llvm::join(strategyNames(), ", ").c_str());
  add("clustering", text("NAME")->default_value(Clustering().method),
      llvm::join(clusteringMethods(), ", ").c_str());
  add("clusters", text("FEWEST-MOST")->default_value("10-15"),
      "how many clusters to make of the knowledge base");
  add("threshold", text("PERCENT")->default_value("5"),
      "the predictor picks at random among those this close to its best; 0 is ranked search");
  add("seed", text("N")->default_value("1"), "seed of the search");
  add("run", text("CMD"), "the workload as a shell command, in place of -- COMMAND");
  add("weight", text("N")->default_value("1"), "of a workload among those of clang-tune.conf");
  add("program", text("PATH"), "the program or library to tune, if the workload runs several");
  add("only", list("GLOB"), "tune only these sources");
  add("exclude", list("GLOB"), "never tune or merge these sources");
  add("stdin", text("FILE"), "the workload's input");
  add("prepare", text("CMD"), "an untimed step before each run");
  add("output", list("FILE"), "one more file to compare");
  add("ignore", list("REGEX"), "text not to compare");
  add("check", text("CMD"), "must also succeed with a winner in place");
  add("metric", text("REGEX"),
      "its first group is a time that the program prints; matches are summed");
  add("apply", po::bool_switch(), "rebuild the tuned program now");
  add("verify", po::bool_switch(),
      "search nothing; fail if the cached recipes give wrong output or are surely slower");
  add("update", po::bool_switch(),
      "profile again, keep the cached choices and check the output; time nothing");
  add("if-stale", po::bool_switch(), "do nothing if the tuning of --program is fresh");
  describeExecutor(options);
  add("tasks", text("N")->default_value("16"), "how many nodes to keep busy under Slurm");
}

template <typename T>
T valueOf(const po::variables_map &values, const char *name) {
  return values.contains(name) ? values[name].as<T>() : T();
}

Path pathOf(const po::variables_map &values, const char *name, const Path &directory) {
  const auto text = valueOf<std::string>(values, name);
  return text.empty() ? Path() : resolve(directory, text);
}

Workload workloadOf(const Invocation &invocation, const std::string &name,
                    const po::variables_map &values, const Path &runDirectory) {
  Workload workload{.command = invocation.workload,
                    .directory = invocation.directory,
                    .input = pathOf(values, "stdin", invocation.directory),
                    .prepare = valueOf<std::string>(values, "prepare"),
                    .check = valueOf<std::string>(values, "check"),
                    .metric = valueOf<std::string>(values, "metric"),
                    .ignore = valueOf<Arguments>(values, "ignore"),
                    .name = name};
  for (const std::string &output : valueOf<Arguments>(values, "output"))
    workload.outputs.push_back(resolve(invocation.directory, output));
  if (const auto &weight = values["weight"].as<std::string>();
      !llvm::to_float(weight, workload.weight) || std::isnan(workload.weight) ||
      workload.weight <= 0 || workload.weight > 1e6)
    throw po::error("weight is '" + weight + "'; give a number above 0, up to a million");
  if (!workload.command.empty())
    return workload;
  const auto run = valueOf<std::string>(values, "run");
  if (run.empty())
    throw po::error("no workload; give one after `--`, or as `run` in clang-tune.conf");
  workload.command = {"/bin/sh", "-c", run};
  workload.directory = runDirectory;
  return workload;
}

std::vector<Workload> workloadsOf(const Invocation &invocation, const Path &runDirectory) {
  std::vector<Workload> workloads;
  if (invocation.sections.empty() || invocation.values.contains("run"))
    workloads.push_back(workloadOf(invocation, "run", invocation.values, runDirectory));
  for (const auto &[name, values] : invocation.sections)
    workloads.push_back(workloadOf(invocation, name, values, runDirectory));
  return workloads;
}

Clustering clusteringOf(const po::variables_map &values) {
  Clustering clustering{nameOption(values, "clustering", clusteringMethods())};
  const auto &range = values["clusters"].as<std::string>();
  const auto [fewest, most] = llvm::StringRef(range).split('-');
  if (!llvm::to_integer(fewest.trim(), clustering.fewest, 10) ||
      !llvm::to_integer((most.empty() ? fewest : most).trim(), clustering.most, 10) ||
      clustering.fewest < 1 || clustering.fewest > clustering.most || clustering.most > 100)
    throw po::error("--clusters is '" + range + "'; give a range within 1-100, such as 30-35");
  return clustering;
}

TuneOptions optionsOf(const Invocation &invocation, const Path &runDirectory) {
  const po::variables_map &values = invocation.values;
  // Within the braces below, GCC 16 would destroy it twice when a later option throws.
  Target target{workloadsOf(invocation, runDirectory),
                pathOf(values, "program", invocation.directory)};
  TuneOptions options{.target = std::move(target),
                      .strategy = nameOption(values, "strategy", strategyNames()),
                      .clustering = clusteringOf(values),
                      .threshold = percentOption(values, "threshold"),
                      .seed = countOption(values, "seed", 0),
                      .apply = valueOf<bool>(values, "apply"),
                      .slurm = slurmOptionsOf(invocation),
                      .tasks = countOption(values, "tasks", 1)};
  options.target.filter = {valueOf<Arguments>(values, "only"),
                           valueOf<Arguments>(values, "exclude"),
                           options.target.workloads.front().directory};
  if (values.contains("budget"))
    options.budget = durationOption(values, "budget");
  if (values.contains("evaluations"))
    options.evaluations = countOption(values, "evaluations", 1);
  if (valueOf<bool>(values, "if-stale") && options.target.program.empty())
    throw po::error("--if-stale needs --program");
  if (valueOf<bool>(values, "update") && valueOf<bool>(values, "verify"))
    throw po::error("--update changes the cache and --verify measures it; give one at a time");
  return options;
}

llvm::Expected<Answer> run(Invocation &invocation) {
  CT_TRY(runDirectory, addEnvironmentAndConfig(invocation));
  const TuneOptions options = optionsOf(invocation, runDirectory);
  if (valueOf<bool>(invocation.values, "verify")) {
    CT_CHECK(takeTimingLock());
    CT_TRY(result, verify(options));
    return answerFor(result);
  }
  if (valueOf<bool>(invocation.values, "if-stale")) {
    CT_TRY(fresh, isFresh(options));
    if (fresh) {
      llvm::json::Object object = answerFor(TuneResult(), invocation.directory).json;
      object["fresh"] = true;
      return Answer{std::move(object)};
    }
    notes() << formatText(
        "clang-tune: tuning {}{}\n", displayName(options.target.program, invocation.directory),
        options.budget ? formatText(" for up to {:.0f} s", options.budget->count()) : "");
  }
  CT_CHECK(takeTimingLock());
  if (valueOf<bool>(invocation.values, "update")) {
    CT_TRY(result, update(options));
    return answerFor(result, invocation.directory);
  }
  CT_TRY(result, tune(options));
  return answerFor(result, invocation.directory);
}

} // namespace

const CliCommand tuneCommand = {"tune",
                                nullptr,
                                "[options] -- COMMAND...",
                                "Tune the programs and libraries that the workload runs.",
                                describeOptions,
                                run};

} // namespace ct
