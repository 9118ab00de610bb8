#include "support/installation.h"

#include <llvm/TargetParser/Host.h>

#include <cstring>
#include <unistd.h>

namespace ct {
namespace {

/// The wrapper is in PREFIX/bin and the driver in PREFIX/lib/clang-tune.
Path prefix() {
  const Path folder = resolve("/", "/proc/self/exe").parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

} // namespace

std::string environmentValue(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

Path wrapperPath(bool cxx) {
  return prefix() / (cxx ? "bin/clang-tune++" : "bin/clang-tune");
}

Path driverPath() {
  return prefix() / "lib/clang-tune/clang-tune-driver";
}

Path pluginPath() {
  return prefix() / "lib/clang-tune/passes.so";
}

Path runtimePath() {
  return prefix() / "lib/clang-tune/libclang-tune-runtime.so";
}

Path bundledBasePath() {
  return prefix() / "share/clang-tune/base.json";
}

Path clangPath(bool cxx) {
  return cxx ? CLANG_TUNE_CLANG "++" : CLANG_TUNE_CLANG;
}

Path lldPath() {
  return clangPath(false).replace_filename("ld.lld");
}

std::string cpuName() {
  return llvm::sys::getHostCPUName().str();
}

llvm::Expected<Path> stateDirectory() {
  const Path cacheHome = environmentValue("XDG_CACHE_HOME"), home = environmentValue("HOME");
  const Path directory = cacheHome.is_absolute() ? cacheHome / "clang-tune"
                         : isDirectory(home) ? home / ".cache/clang-tune"
                                             : Path("/tmp/clang-tune-" + std::to_string(geteuid()));
  // Records are commands that `tune` replays, so nobody else may be able to plant one.
  if (llvm::Error error = makePrivateFolder(directory))
    return fail("{}; set XDG_CACHE_HOME to a writable folder of yours",
                llvm::toString(std::move(error)));
  return directory;
}

} // namespace ct
