#include "study/stopwatch.h"

#include "driver/measure/runner.h"
#include "driver/replay/compile.h"
#include "driver/sandbox/scratch.h"
#include "driver/search/search.h"
#include "driver/search/strategies/strategies.h"
#include "driver/search/verdict.h"
#include "support/installation.h"
#include "support/parallel.h"

namespace ct {
namespace {

constexpr int candidateCount = 40;
constexpr Seconds budgetSeconds = 60s;

/// Branches, arithmetic and the caches all take part. Only the number of spare rounds differs.
constexpr const char *source = R"(
int printf(const char *, ...);
static unsigned table[1 << 16];
volatile int spare = SPARE, name = NAME;
volatile unsigned sink;
__attribute__((noinline)) static unsigned pass(unsigned state) {
  for (int i = 0; i < 40000; ++i) {
    state = state * 1664525 + 1013904223;
    if ((table[state >> 16] += state >> 9) & 64) table[state >> 8 & 0xffff] ^= i;
  }
  return state + table[7];
}
int main(void) {
  unsigned state = 1;
  for (int i = 0; i < 200; ++i) state = pass(state);
  printf("result %u\n", state);
  for (int i = 0; i < spare; ++i) sink = state = pass(state);
})";

Candidate numbered(int number) {
  Candidate candidate(1);
  candidate.recipes.front() = {{"unroll", "2", "kernel", number}};
  return candidate;
}

/// Candidate n is build n.
class PlantedEvaluator final : public Evaluator {
public:
  PlantedEvaluator(Path folder, int planted, bool inTurn)
      : folder(std::move(folder)), planted(planted), inTurn(inTurn) {}

  llvm::Error start() {
    CT_CHECK(writeFile(folder / "loop.c", source));
    CT_CHECK(compile(baselineBuild));
    CT_CHECK(replaceFile(folder / "0", folder / "app"));
    CT_CHECK(Runner::create(Workload{{folder / "app"}, folder}, folder / "runs").moveInto(runner));
    return runner->calibrate(filesOf(baselineBuild), budgetSeconds).moveInto(baselineRuns);
  }

  llvm::Expected<Measurement> run(BuildId build, Seconds limit) override {
    return runner->measure(filesOf(build), limit);
  }
  Sharing sharing() const override { return inTurn ? Sharing() : runner->sharing(); }
  llvm::Expected<std::vector<Measurement>> runTogether(const std::vector<Entrant> &entrants,
                                                       size_t runsPerCore) override {
    std::vector<Runner::Entrant> files;
    files.reserve(entrants.size());
    for (const auto &[build, limit] : entrants)
      files.push_back({filesOf(build), limit});
    return runner->measureTogether(files, runsPerCore);
  }
  llvm::Expected<std::vector<Built>> build(const std::vector<Candidate> &candidates,
                                           Deadline) override {
    std::vector<Built> built;
    built.reserve(candidates.size());
    for (const Candidate &candidate : candidates)
      built.emplace_back(candidate.size() ? candidate.recipes.front().front().loop : baselineBuild);
    CT_CHECK(
        runJobs(built.size(), [&](size_t job) { return compile(std::get<BuildId>(built[job])); }));
    return built;
  }

  Instant now() const override { return currentTime(); }
  std::string cpu() const override { return cpuName(); }
  std::vector<Measurement> calibration() const override { return baselineRuns; }
  llvm::Expected<std::vector<std::optional<CodeFeatures>>> estimate(const std::vector<Candidate> &,
                                                                    Deadline) override {
    return fail("planted candidates have no estimates");
  }
  size_t timedRuns() const override { return 0; }
  size_t width() const override { return 2; }
  Seconds buildSeconds(const Candidate &) const override { return 100ms; }
  void release(BuildId) override {}
  llvm::Expected<std::optional<Refusal>> check(BuildId, Deadline) override { return std::nullopt; }
  Seconds checkSeconds() const override { return 0s; }
  bool isProvisional(const Candidate &) const override { return false; }
  llvm::Expected<Built> rebuildAndRun(const Candidate &, BuildId build, Deadline) override {
    return build;
  }

private:
  Substitutions filesOf(BuildId build) const {
    return {{folder / "app", folder / std::to_string(build)}};
  }
  llvm::Error compile(BuildId build) const {
    return runToSuccess(
        {{clangPath(false), "-O2", formatText("-DSPARE={}", build == planted ? 1 : 5),
          formatText("-DNAME={}", build + 1), folder / "loop.c", "-o",
          folder / std::to_string(build)}},
        {});
  }

  Path folder;
  int planted;
  bool inTurn;
  std::unique_ptr<Runner> runner;
  std::vector<Measurement> baselineRuns;
};

} // namespace

llvm::Expected<std::string> findPlantedGain(uint64_t seed, bool inTurn) {
  const Budget budget{budgetSeconds};
  const int planted = 1 + static_cast<int>(std::mt19937_64(seed)() % candidateCount);
  CT_TRY(scratch, Scratch::create());
  PlantedEvaluator evaluator(scratch.path(), planted, inTurn);
  CT_CHECK(evaluator.start());
  std::vector<Candidate> candidates;
  for (int number = 1; number <= candidateCount; ++number)
    candidates.push_back(numbered(number));

  CandidateSet tried(evaluator, 1);
  const Schedule schedule(tried, budget, budget.end());
  CT_CHECK(search(tried, *makeListed(candidates), schedule, SIZE_MAX,
                  [] { return llvm::Error::success(); }));
  CT_TRY(verdict, judge(tried, schedule, seed, 0));
  const bool isPlanted = verdict.finalist && verdict.finalist->candidate == numbered(planted);
  return formatText(
      "{}: {:.3f}x after {:.0f} s; runs of {:.0f} ms {}, one pair deviates by {:.1f}%\n",
      verdict.accepted ? (isPlanted ? "found" : "false win")
      : isPlanted      ? "not confirmed"
                       : "missed",
      verdict.finalist ? verdict.finalist->estimate.speedup : 1.0,
      (currentTime() - budget.start).count(),
      1000 * evaluator.calibration().back().wallSeconds.count(),
      evaluator.sharing() ? "in heats" : "in turn", 100 * tried.race.noise());
}

} // namespace ct
