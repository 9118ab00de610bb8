#include "driver/wrapper/after_link.h"

#include "driver/cache/rider.h"
#include "driver/wrapper/foreground.h"
#include "support/installation.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace ct {
namespace {

std::string firstWordOf(const std::string &shellCommand) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(shellCommand, saver, words);
  for (const llvm::StringRef word : words)
    if (!word.split('/').first.contains('='))
      return word.str();
  return "";
}

} // namespace

std::optional<Path> workloadDirectory(const std::string &workload, const std::string &program,
                                      const Path &image, const Path &linkDirectory) {
  const std::string name = program.empty() ? firstWordOf(workload) : program;
  for (Path folder = linkDirectory; !name.empty(); folder = folder.parent_path()) {
    if (resolve(folder, name) == image)
      return folder;
    if (!folder.has_relative_path())
      break;
  }
  return std::nullopt;
}

int afterLink(const CompilerCall &call, const Arguments &words, const Record &record) {
  const Path &directory = record.directory;
  const Path image = resolve(directory, call.outputFor({}));
  int status = 0;
  if (record.merging != Outcome::Plain || llvm::any_of(inputsOf(record, call), holdsRider)) {
    // If we are stopped, the next build must link again.
    const int64_t linkedAt = modificationTime(image);
    llvm::consumeError(setModificationTime(image, 0));
    Arguments request = {"merge", call.cxx ? "c++" : "c"};
    request.append_range(words);
    status = runDriver(request, directory);
    if (!askedToStop() && modificationTime(image) == 0)
      llvm::consumeError(setModificationTime(image, linkedAt));
  }

  const std::string workload = environmentValue("CLANG_TUNE_RUN");
  if (!workload.empty() && !askedToStop())
    if (const std::optional<Path> folder =
            workloadDirectory(workload, environmentValue("CLANG_TUNE_PROGRAM"), image, directory)) {
      status = runDriver({"tune", "--apply", "--if-stale", "--program", image}, *folder,
                         /*toStderr=*/true);
      if (status != 0 && !askedToStop())
        llvm::errs() << "clang-tune: warning: " << image.filename().string()
                     << " was linked but not tuned\n";
    }
  return askedToStop() ? status : 0;
}

} // namespace ct
