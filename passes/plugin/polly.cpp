#include "passes/plugin/polly.h"

#include "passes/plugin/loop_hints.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ct {

using namespace llvm;

Error runPolly(Function &function, const Recipe &choices, PassRunner &runner) {
  SmallPtrSet<BasicBlock *, 16> originalHeaders, vectorisableHeaders;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    originalHeaders.insert(loop->getHeader());
    if (!findOptionMDForLoop(loop, "llvm.loop.vectorize.enable"))
      vectorisableHeaders.insert(loop->getHeader());
  }

  if (Error error = runner.run("polly", function, settingsOf(choices, Effect::PollyOption)))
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
  if (generated)
    runner.simplify(function);
  return Error::success();
}

} // namespace ct
