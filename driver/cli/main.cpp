#include "driver/cli/dispatch.h"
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
  return ct::dispatch(words);
}
