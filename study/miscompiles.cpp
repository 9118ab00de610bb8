#include "study/miscompiles.h"

#include "driver/strategy/moves.h"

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
  Checker(const Subject &subject, Runner &runner, const Path &scratch, double runLimit)
      : builder(subject, scratch, Builder::Trial), runner(runner), runLimit(runLimit) {}

  llvm::Error check(const std::vector<Plan> &plans) {
    CT_TRY(results, builder.build(plans, INFINITY));
    for (const auto &[plan, result] : llvm::zip(plans, results)) {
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
      CT_TRY(cause, reduced(plan));
      faults.push_back(nameOf(run.refusal->kind).str() + ": " + describe(cause.recipes.front()));
    }
    return llvm::Error::success();
  }

  std::set<std::string> seen;
  size_t unbuilt = 0;
  Arguments faults;

private:
  llvm::Expected<Plan> reduced(Plan plan) {
    for (size_t index = plan.recipes.front().size(); index-- > 0;) {
      Plan smaller = plan;
      smaller.recipes.front().erase(smaller.recipes.front().begin() + index);
      CT_TRY(results, builder.build({normalised(smaller)}, INFINITY));
      if (const auto *files = std::get_if<Substitutions>(&results.front())) {
        CT_TRY(run, runner.measure(*files, runLimit));
        if (run.refusal)
          plan = smaller;
      }
    }
    return normalised(plan);
  }

  Builder builder;
  Runner &runner;
  double runLimit;
};

} // namespace

llvm::Expected<std::string> findMiscompiles(Live &live, const Workload &other, size_t count,
                                            uint64_t seed) {
  const Subject &subject = live.session->subject;
  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(runner, Runner::create(other, scratch.path()));
  CT_TRY(runs, runner->calibrate(subject.baseline.files, Limits().seconds));
  Checker checker(subject, *runner, scratch.path(), 100 * runs.back().wallSeconds + 2);
  const HotCode code = levelled(subject.code);
  Moves moves(code, seed);
  CT_CHECK(checker.check({Plan(code.units.size())}));
  while (checker.seen.size() <= count && monotonicSeconds() < live.deadline) {
    std::vector<Plan> plans(std::min<size_t>(16, count + 1 - checker.seen.size()),
                            Plan(code.units.size()));
    for (Plan &plan : plans) {
      for (int changes = 0; changes < 6 || moves.chance(0.9); ++changes)
        moves.change(plan);
      plan = normalised(std::move(plan));
    }
    CT_CHECK(checker.check(plans));
  }
  std::string text = llvm::formatv("pairs {0} wrong {1} unbuilt {2}\n", checker.seen.size() - 1,
                                   checker.faults.size(), checker.unbuilt);
  for (const std::string &fault : checker.faults)
    text += fault + "\n";
  return text;
}

} // namespace ct
