#include "driver/doctor/doctor.h"

#include "driver/evaluate/prepare.h"
#include "driver/measure/confirm.h"
#include "driver/replay/compile.h"
#include "kb/local.h"
#include "runtime/pmu.h"
#include "support/format.h"
#include "support/installation.h"

#include <llvm/Config/llvm-config.h>

#include <fstream>

namespace ct {
namespace {

constexpr const char *sample = R"(#include <stdio.h>
enum { N = 160 };
static double a[N][N], b[N][N], c[N][N];
int main(int argc, char **argv) {
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = b[i % N][i / N] = i % 7 + argc;
  for (int round = 0; round < 12; round++)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        for (int k = 0; k < N; k++)
          c[i][j] += a[i][k] * b[k][j];
  printf("%f\n", c[argc][N - 1]);
}
)";

const std::string release = std::to_string(LLVM_VERSION_MAJOR);

Finding problem(const char *subject, llvm::Error error, const std::string &fix) {
  return {subject, llvm::toString(std::move(error)), fix, true};
}

llvm::Expected<std::string> firstLineOfClang(const char *flag) {
  CT_TRY(completion, runTool({.arguments = {clangPath(false), flag}, .errors = "/dev/null"}));
  if (!completion.succeeded())
    return fail("`{} {}` failed: {}", clangPath(false).string(), flag, completion.describe());
  return llvm::StringRef(completion.output).split('\n').first.str();
}

Finding examineClang() {
  llvm::Expected<std::string> version = firstLineOfClang("--version");
  if (!version)
    return problem("clang", version.takeError(), "install clang-" + release);
  return {"clang", *version};
}

Finding examineLinker() {
  llvm::Expected<std::string> version = firstLineOfClang("-Wl,--version");
  if (!version)
    return problem("linker", version.takeError(), "install binutils");
  return {"linker", *version};
}

Finding examineLld() {
  if (!isFile(lldPath()))
    return problem("lld", fail("{} is missing, so units cannot be merged", lldPath().string()),
                   "install lld-" + release);
  return {"lld", lldPath()};
}

Finding examineBase() {
  llvm::Expected<KnowledgeBase> base = readAllBases();
  if (!base)
    return problem("knowledge", base.takeError(),
                   "if it is the bundled base, install clang-tune again");
  return {"knowledge", std::to_string(base->size()) + " programs"};
}

Finding examineCounters() {
  if (runtime::hasPmu())
    return {"counters", "hardware"};
  const bool isForbidden = errno == EACCES || errno == EPERM;
  int level = 0;
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> level;
  if (isForbidden && level > 2)
    return {"counters", "simulated, since kernel.perf_event_paranoid is " + std::to_string(level),
            "optional: sysctl kernel.perf_event_paranoid=2"};
  if (isForbidden)
    return {"counters", "simulated, since perf_event_open is forbidden here",
            "optional: give the container --cap-add PERFMON"};
  return {"counters", "simulated, since this machine shows no PMU, like most virtual ones",
          "optional: turn on the hypervisor's virtual PMU"};
}

/// The recipe must give other code than the baseline's, and the same output.
llvm::Error tryRecipe(LocalEvaluator &evaluator, const Recipe &recipe) {
  CT_TRY(built, evaluator.build({specialise(recipe, evaluator.program.code)}, never));
  if (const Refusal *refusal = std::get_if<Refusal>(&built.front()))
    return fail("{}", refusal->detail);
  if (std::get<BuildId>(built.front()) == baselineBuild)
    return fail("it changed no code");
  CT_TRY(run, evaluator.run(std::get<BuildId>(built.front()), Limits().seconds));
  return run.refusal ? fail("{}", run.refusal->detail) : llvm::Error::success();
}

Finding examineRecipe(LocalEvaluator &evaluator, const char *subject, const Recipe &recipe,
                      const std::string &text) {
  if (llvm::Error error = tryRecipe(evaluator, recipe))
    return problem(subject, std::move(error),
                   "build clang-tune again with this clang, llvm-" + release +
                       "-dev and libpolly-" + release + "-dev");
  return {subject, text};
}

Finding examineNoise(LocalEvaluator &evaluator) {
  constexpr int pairs = 50;
  std::mt19937_64 random;
  llvm::Expected<Confirmation> result =
      confirm(evaluator, baselineBuild, pairs, currentTime() + 5s, Limits().seconds, random);
  if (!result)
    return problem("timing", result.takeError(), "run it again");
  // Half of a 95% interval is two standard errors.
  const Estimate &estimate = result->estimate;
  const double noise = std::log(estimate.high / estimate.low) / 4 * std::sqrt(estimate.pairs);
  const double smallest = smallestGainToConfirm(noise, pairs);
  return {"timing",
          formatText("two runs of one program differ by {}; {} pairs can confirm a gain of {}",
                     percent(noise, 1), pairs, percent(smallest, 1)),
          smallest > 0.03 ? "for smaller gains, stop other work or raise --budget" : ""};
}

llvm::Error examineTuning(std::vector<Finding> &findings) {
  CT_TRY(folder, TemporaryDirectory::create());
  const Path source = folder.path() / "sample.c";
  CT_CHECK(writeFile(source, sample));
  Progress progress(llvm::nulls(), false, 1s, [] { return 0s; });
  CT_TRY(evaluator, prepareSource(source, folder.path(), {60s}, progress));
  // In braces, so that they run in this order.
  findings.append_range(std::vector{
      Finding{"profiling", "a workload can be traced and profiled"},
      examineRecipe(*evaluator, "plugin", {{"unroll", "16", hotCode, 0}},
                    "built for LLVM " LLVM_VERSION_STRING ", and applies recipes"),
      examineRecipe(*evaluator, "polly", {{entries::polly, "on", hotCode}}, "blocks loop nests"),
      examineNoise(*evaluator)});
  return llvm::Error::success();
}

} // namespace

std::vector<Finding> examineMachine() {
  std::vector<Finding> findings = {examineClang(), examineLinker(), examineLld(), examineBase(),
                                   examineCounters()};
  if (llvm::Error error = examineTuning(findings))
    findings.push_back(problem("profiling", std::move(error),
                               "mend what this names; libc6-dev and all of " +
                                   driverPath().parent_path().string() + " must be installed"));
  return findings;
}

} // namespace ct
