#include "driver/cli/dispatch.h"
#include "driver/cli/manual.h"
#include "driver/evaluate/pair_task.h"
#include "driver/executor/slurm.h"
#include "driver/merge/merged_link.h"
#include "driver/sandbox/scratch.h"
#include "driver/train/train.h"
#include "support/installation.h"
#include "support/interrupt.h"

namespace {
using namespace ct;

llvm::Error writeManuals(const Path &share) {
  CT_CHECK(writeFile(share / "man/man1/clang-tune.1", manualPage()));
  CT_CHECK(writeFile(share / "bash-completion/completions/clang-tune", bashCompletion()));
  return writeFile(share / "zsh/vendor-completions/_clang-tune", zshCompletion());
}

llvm::Expected<llvm::json::Value> performTask(const Task &task) {
  CT_TRY(kind, fieldOf<std::string>(task, "kind"));
  return kind == "pairs" ? performPairTask(task) : performTrainingTask(task);
}

int statusAfter(llvm::Error error) {
  const bool failed = static_cast<bool>(error);
  llvm::logAllUnhandledErrors(std::move(error), llvm::errs(), "clang-tune: ");
  return failed;
}

} // namespace

int main(int argc, char **argv) {
  const Arguments words(argv + 1, argv + argc);
  catchInterrupts();
  // These are not for users. The wrapper asks for the first after a link, where we must stay
  // silent, and for the second if we were killed. Our own build asks for the third, and a Slurm job
  // for the last.
  if (words.size() > 2 && words[0] == "merge")
    return llvm::errorToBool(mergeAfterLink(
               CompilerCall::parse({words.begin() + 2, words.end()}, words[1] == "c++"))) ||
           interrupted();
  if (words.size() == 1 && words[0] == "recover")
    return statusAfter(removeAbandonedScratch());
  if (words.size() == 2 && words[0] == "manuals")
    return statusAfter(writeManuals(words[1]));
  if (words.size() == 2 && words[0] == "task")
    return statusAfter(runSlurmTask(words[1], performTask));
  return dispatch(words);
}
