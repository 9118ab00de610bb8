#include "passes/profile/annotate.h"
#include "tests/helpers/units.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace ct::test {
namespace {

using Weights = llvm::SmallVector<uint32_t>;

const char *const program = R"(
  volatile int sink;
  void unrun(void) { for (int i = 0; i < 9; ++i) if (sink) sink = i; }
  void step(int i) { if (__builtin_expect(i % 10 != 0, 0)) sink = i; }
  void choose(int i) { switch (i % 4) { case 0: sink = 0; case 1: sink = 1; break; case 9: unrun(); } }
  int pick(int i) { return i < 100 ? 3 : 4; }
  void once(void) { if (sink < 0) if (sink < 1) if (sink < 2) if (sink < 3) step(sink); }
  int main(void) { once(); for (int i = 0; i < 1000000; ++i) { step(i); choose(i); pick(i); } })";

Weights firstWeights(const llvm::Module &module, const char *function) {
  Weights weights;
  for (const llvm::Instruction &instruction : llvm::instructions(*module.getFunction(function)))
    if (llvm::extractBranchWeights(instruction, weights))
      break;
  return weights;
}

struct Optimiser {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager groups;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;

  explicit Optimiser(llvm::Module &module) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(groups);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, groups, modules);
    builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
  }
};

} // namespace

TEST_CASE_FIXTURE(Units, "counts become weights, and code that did not run gets no count") {
  const Counts counts = profileProgram("a.c", program).counts;
  const auto unit = load("a.c");
  must(annotateWithProfile(*unit, {.counts = counts}));
  CHECK_FALSE(llvm::verifyModule(*unit, &llvm::errs()));
  CHECK(firstWeights(*unit, "choose") == Weights{128000001, 64000001, 64000001, 1});
  CHECK(firstWeights(*unit, "pick") == Weights{25601, 255974401});
  CHECK(firstWeights(*unit, "unrun").empty());
  CHECK_FALSE(unit->getFunction("unrun")->getEntryCount());
  llvm::ProfileSummaryInfo summary(*unit);
  CHECK(summary.isFunctionEntryHot(unit->getFunction("step")));
  CHECK_FALSE(summary.isFunctionEntryHot(unit->getFunction("once")));

  const Optimiser optimiser(*unit);
  // The measured weights outlast the wrong hint, whichever way round the branch now is.
  Weights hinted = firstWeights(*unit, "step");
  llvm::sort(hinted);
  CHECK(hinted == Weights{25600001, 230400001});
}

TEST_CASE_FIXTURE(Units, "a loop that only longjmp leaves makes nothing hotter than it was") {
  const Counts counts = profileProgram("a.c", R"(
    #include <setjmp.h>
    volatile int sink;
    jmp_buf back;
    void yield(void) { longjmp(back, 1); }
    void resume(void) { while (sink >= 0) yield(); }
    void busy(void) { ++sink; }
    int main(void) {
      for (volatile int i = 0; i < 100; ++i) if (!setjmp(back)) resume();
      for (int i = 0; i < 100000; ++i) busy();
    })")
                            .counts;
  const auto unit = load("a.c");
  must(annotateWithProfile(*unit, {.counts = counts}));
  const llvm::ProfileSummaryInfo summary(*unit);
  CHECK(summary.isFunctionEntryHot(unit->getFunction("busy")));
  CHECK_FALSE(summary.isFunctionEntryHot(unit->getFunction("yield")));
  llvm::Function &resume = *unit->getFunction("resume");
  const llvm::LoopInfo loops{llvm::DominatorTree(resume)};
  const llvm::BranchProbabilityInfo probabilities(resume, loops);
  llvm::BlockFrequencyInfo frequencies(resume, probabilities, loops);
  for (const llvm::BasicBlock &block : resume)
    CHECK_FALSE(summary.isHotBlock(&block, &frequencies));
}

TEST_CASE_FIXTURE(Units, "counts from a cache are not trusted") {
  const auto unit = module("a.c", "void g(void); void f(int x) { if (x) g(); }");
  const auto message = [&](const Counts &counts) {
    return llvm::toString(annotateWithProfile(*unit, {.counts = counts}));
  };
  CHECK(message({{"f", {1, 1}}}) == "the profile has 2 counters for 'f', which needs 4");
  CHECK(message({{"f", {1, 1, 1, 1}}, {"g", {1}}}) ==
        "the profile names 'g', which this unit does not define");
  CHECK(message({{"f", {0, 0, 0, 0}}}).empty());
  CHECK_FALSE(unit->getProfileSummary(false));

  CHECK(message({{"f", {UINT64_MAX / 2, UINT64_MAX, UINT64_MAX, UINT64_MAX}}}).empty());
  CHECK(firstWeights(*unit, "f") == Weights{(1 << 30) + 1, 1});
  CHECK(unit->getFunction("f")->getEntryCount()->getCount() < uint64_t{1} << 57);
}

TEST_CASE("the hot count is the least among those that make up 99% of all units' counts") {
  const Counts large = {{"f", {9000, 950}}}, small = {{"g", {30, 20}}};
  CHECK(hotCountOf({&large, &small}) == 950);
  CHECK(hotCountOf(&small) == 20);
  CHECK(hotCountOf({}) == 1);
}

TEST_CASE_FIXTURE(Units, "targets and sizes are counted in threads and forks, however they end") {
  const UnitProfile profile = profileProgram("a.c", R"(
    #include <pthread.h>
    #include <signal.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/wait.h>
    #include <unistd.h>
    static int usual(int x) { return x; }
    int rare(int x) { return -x; }
    char from[99], to[99];
    void *work(void *unused) {
      for (int i = 0; i < 1000; ++i)
        memcpy(to, from, (i % 10 < 7 ? usual : i % 10 < 9 ? rare : abs)(0) + 24);
      return 0;
    }
    int main(void) {
      pthread_t thread;
      pthread_create(&thread, 0, work, 0);
      pthread_join(thread, 0);
      if (!fork()) work(0), _exit(0);
      wait(0);
      if (!fork()) work(0), raise(SIGTERM);
      wait(0);
    })");
  CHECK(profile.values.at("work") == std::vector<uint64_t>{0, llvm::MD5Hash("a.c;usual"), 2100, 0,
                                                           llvm::MD5Hash("rare"), 600, 1, 24,
                                                           3000});
}

TEST_CASE_FIXTURE(Units, "a module that has a profile keeps it") {
  const auto unit = module("a.c", "void g(void); void f(int x) { if (x) g(); }");
  must(annotateWithProfile(*unit, {.counts = {{"f", {10, 3, 10, 3}}}}));
  must(annotateWithProfile(*unit, {.counts = {{"f", {10, 9, 10, 9}}}}));
  CHECK(firstWeights(*unit, "f") == Weights{769, 1793});
}

} // namespace ct::test
