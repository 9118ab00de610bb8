#include "passes/transforms/nests/polly.h"

#include "passes/transforms/loop_hints.h"
#include "passes/transforms/nests/blocking.h"
#include "passes/transforms/nests/overflow.h"
#include "passes/transforms/nests/polly_phases.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ct {

using namespace llvm;

namespace {

Error transform(Function &function, const Recipe &choices, PassRunner &runner) {
  Settings options = settingsOf(choices, Effect::PollyOption);
  // Some entries ask for Polly's own tiling instead of blocking.
  const bool blocks = options["polly-postopts"] == "false";
  ScopedOptions scope;
  if (Error error = scope.set(options))
    return error;
  auto number = [&](StringRef entry) { return static_cast<int>(numberOf(choices, entry)); };
  const Blocking blocking{!uses(choices, "polly.tiling"),
                          {number("polly.tile-1"), number("polly.tile-2"), number("polly.tile-3")},
                          {number("polly.register-1"), number("polly.register-2")},
                          number("polly.innermost")};
  runPollyWith(
      [&](auto &scop, auto &dependences) {
        if (!keepIfBoundsMayOverflow(scop) && blocks)
          blockNests(scop, dependences, blocking);
      },
      function, runner.functionAnalyses());
  runner.forget(function);
  return Error::success();
}

} // namespace

Expected<bool> runPolly(Function &function, const Recipe &choices, PassRunner &runner) {
  SmallPtrSet<BasicBlock *, 16> originalHeaders, vectorisableHeaders;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    originalHeaders.insert(loop->getHeader());
    if (!findOptionMDForLoop(loop, "llvm.loop.vectorize.enable"))
      vectorisableHeaders.insert(loop->getHeader());
  }

  if (Error error = transform(function, choices, runner))
    return error;

  Settings hints = settingsOf(choices, Effect::PollyLoopHint);
  bool generated = false;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    // Polly bars the original loops from vectorisation, but they still run when its checks fail.
    if (vectorisableHeaders.contains(loop->getHeader()))
      removeHint(*loop, "vectorize.enable");
    if (originalHeaders.contains(loop->getHeader()))
      continue;
    generated = true;
    if (loop->isInnermost())
      addHints(*loop, hints);
  }
  return generated;
}

} // namespace ct
