#include "study/miscompiles.h"

#include "driver/search/strategies/moves.h"
#include "support/format.h"

namespace ct {
namespace {

/// Wrong code can hide in any function that runs, so all count alike.
HotCode levelled(HotCode code) {
  code.totalCost = 0;
  for (HotUnit &unit : code.units)
    for (FunctionProfile &function : unit.profile.functions) {
      const double scale = 1 / std::max(function.cost, 1.0);
      for (double *amount :
           {&function.cost, &function.calls, &function.callsMade, &function.hardBranches})
        *amount *= scale;
      for (LoopProfile &loop : function.loops)
        loop.cost *= scale;
      code.totalCost += 0.01;
    }
  return code;
}

class Checker {
public:
  Checker(const ProfiledProgram &program, Runner &runner, const Path &scratch, Seconds runLimit)
      : merged(program, scratch), builder(program, merged, scratch, Builder::Trial), runner(runner),
        runLimit(runLimit) {}

  llvm::Error check(const std::vector<Candidate> &candidates) {
    CT_TRY(results, builder.build(candidates, never));
    for (const auto &[candidate, result] : llvm::zip(candidates, results)) {
      const auto *files = std::get_if<Substitutions>(&result);
      if (!files) {
        ++unbuilt;
        continue;
      }
      CT_TRY(hash, loadedContentHash(files->begin()->second));
      if (!seen.insert(hash).second)
        continue;
      CT_TRY(run, runner.measure(*files, runLimit));
      if (!run.refusal)
        continue;
      CT_TRY(cause, reduced(candidate));
      faults.push_back(nameOf(run.refusal->kind).str() + ": " + describe(cause.recipes.front()));
    }
    return llvm::Error::success();
  }

  std::set<std::string> seen;
  size_t unbuilt = 0;
  Arguments faults;

private:
  llvm::Expected<Candidate> reduced(Candidate candidate) {
    for (size_t index = candidate.recipes.front().size(); index-- > 0;) {
      Candidate smaller = candidate;
      smaller.recipes.front().erase(smaller.recipes.front().begin() + index);
      CT_TRY(results, builder.build({normalised(smaller)}, never));
      if (const auto *files = std::get_if<Substitutions>(&results.front())) {
        CT_TRY(run, runner.measure(*files, runLimit));
        if (run.refusal)
          candidate = smaller;
      }
    }
    return normalised(candidate);
  }

  MergedModules merged;
  Builder builder;
  Runner &runner;
  Seconds runLimit;
};

} // namespace

llvm::Expected<std::string> findMiscompiles(Live &live, const Workload &other, size_t count,
                                            uint64_t seed) {
  const ProfiledProgram &program = live.evaluator->program;
  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(runner, Runner::create(other, scratch.path()));
  CT_TRY(runs, runner->calibrate(program.baseline.files, Limits().seconds));
  Checker checker(program, *runner, scratch.path(), 100 * runs.back().wallSeconds + 2s);
  const HotCode code = levelled(program.code);
  Moves moves(code, seed);
  CT_CHECK(checker.check({Candidate(code.units.size())}));
  while (checker.seen.size() <= count && currentTime() < live.budget.end()) {
    std::vector<Candidate> candidates(std::min<size_t>(16, count + 1 - checker.seen.size()),
                                      Candidate(code.units.size()));
    for (Candidate &candidate : candidates) {
      for (int changes = 0; changes < 6 || moves.chance(0.9); ++changes)
        moves.change(candidate);
      candidate = normalised(std::move(candidate));
    }
    CT_CHECK(checker.check(candidates));
  }
  std::string text = formatText("pairs {} wrong {} unbuilt {}\n", checker.seen.size() - 1,
                                checker.faults.size(), checker.unbuilt);
  for (const std::string &fault : checker.faults)
    text += fault + "\n";
  return text;
}

} // namespace ct
