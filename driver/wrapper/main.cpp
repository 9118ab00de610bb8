#include "driver/project/command_names.h"
#include "driver/wrapper/after_link.h"
#include "driver/wrapper/ccache.h"
#include "driver/wrapper/compile.h"
#include "driver/wrapper/foreground.h"
#include "driver/wrapper/typo.h"
#include "support/installation.h"

#include <csignal>

int main(int argc, char **argv) {
  using namespace ct;
  const Arguments words(argv + 1, argv + argc);
  if (!words.empty() && llvm::is_contained(commandNames, words.front())) {
    // A script's background job starts with SIGINT ignored, but `kill -INT` should stop a tuning.
    std::signal(SIGINT, SIG_DFL);
    endLike(runDriver(words));
  }

  if (const std::string meant = mistypedCommand(words); !meant.empty()) {
    Command plain{.arguments = {clangPath(false)}};
    llvm::append_range(plain.arguments, words);
    const int status = runInForeground(plain);
    if (status != 0)
      llvm::errs() << "clang-tune: did you mean `clang-tune " << meant << "`?\n";
    endLike(status);
  }

  const CompilerCall call = CompilerCall::parse(words, llvm::StringRef(argv[0]).ends_with("++"));
  if (call.mode == CompilerCall::Other) {
    if (isCcachePreprocessing(words))
      endLike(preprocessForCcache(words, call.cxx));
    Arguments arguments(argv, argv + argc);
    arguments.front() = clangPath(call.cxx);
    become(arguments);
  }
  Record record = Record::startedHere(call);
  const int status = compileAndRecord(call, words, record);
  endLike(status == 0 && call.mode == CompilerCall::Link ? afterLink(call, words, record) : status);
}
