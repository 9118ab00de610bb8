#include "driver/cli/dispatch.h"
#include "driver/measure/scratch.h"
#include "driver/replay/merged_link.h"
#include "driver/support/installation.h"
#include "driver/support/interrupt.h"

namespace {

llvm::Error finishLink(const ct::Path &image) {
  CT_TRY(state, ct::stateDirectory());
  return ct::applyLinkTuning(image, ct::RecordStore(state));
}

} // namespace

int main(int argc, char **argv) {
  const ct::Arguments words(argv + 1, argv + argc);
  ct::catchInterrupts();
  // Not a command for users: the wrapper calls it after a link, where we must stay silent.
  if (words.size() == 2 && words[0] == "merge")
    return llvm::errorToBool(finishLink(words[1])) || ct::interrupted();
  // Nor is this: the wrapper calls it if we were killed.
  if (words.size() == 1 && words[0] == "recover") {
    llvm::logAllUnhandledErrors(ct::recoverAfterKill(), llvm::errs(), "clang-tune: ");
    return 0;
  }
  return ct::dispatch(words);
}
