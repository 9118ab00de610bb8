#include "driver/wrapper/ccache.h"

#include "driver/cache/lookup.h"
#include "driver/cache/profile_file.h"
#include "driver/wrapper/foreground.h"
#include "support/installation.h"
#include "support/json.h"

#include <llvm/Support/FileSystem.h>

#include <random>
#include <sys/wait.h>
#include <unistd.h>

namespace ct {
namespace {

/// Names our records, which a hit does not write and which `status` needs.
std::string recordsIdentity() {
  const Path file = llvm::expectedToOptional(stateDirectory()).value_or("/dev/null") / "identity";
  if (!isFile(file))
    llvm::consumeError(writeFile(file, std::to_string(std::random_device()())));
  return llvm::expectedToOptional(readFile(file)).value_or("");
}

/// Ccache leaves some flags out of this call, so all tunings of the source's name count.
std::string markerFor(const CompilerCall &call) {
  std::error_code ignored;
  const Path directory = std::filesystem::current_path(ignored);
  std::string tunings;
  for (const std::string &name : call.valuesOf(Role::Source))
    if (const std::optional<Cache> cache = Cache::find(resolve(directory, name), directory)) {
      bool isNew = false;
      std::vector<Tuning> all = donorsFor(*cache, resolve(directory, name), &isNew);
      all.append_range(
          llvm::expectedToOptional(cache->tuningsLike(name)).value_or(std::vector<Tuning>()));
      if (!all.empty())
        tunings += toJsonText(all) + formatProfiles(all) + (isNew ? "new" : "");
    }
  if (!tunings.empty())
    tunings += recordsIdentity() + directory.string();
  return "\n# 1 \"/dev/null/clang-tune-" + hashText(compilerIdentity() + tunings) + "\"\n";
}

} // namespace

bool isCcachePreprocessing(const Arguments &words) {
  if (!llvm::is_contained(words, "-E"))
    return false;
  std::error_code ignored;
  const Path parent = "/proc/" + std::to_string(getppid()) + "/exe";
  return std::filesystem::read_symlink(parent, ignored).filename() == "ccache";
}

int preprocessForCcache(const Arguments &words, bool cxx) {
  Command command{.arguments = {clangPath(cxx)}};
  llvm::append_range(command.arguments, words);
  if (const int status = runInForeground(command); status != 0)
    return status;

  const CompilerCall call = CompilerCall::parse(words, cxx);
  const Arguments outputs = call.valuesOf(Role::Output);
  std::error_code error;
  llvm::raw_fd_ostream out(outputs.empty() ? "-" : outputs.back(), error, llvm::sys::fs::OF_Append);
  if (!error) {
    out << markerFor(call);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  // After a failure here, ccache compiles without caching.
  return W_EXITCODE(error ? 1 : 0, 0);
}

} // namespace ct
