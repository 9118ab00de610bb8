#include "driver/support/installation.h"

#include <cstring>
#include <sys/stat.h>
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

llvm::Expected<Path> stateDirectory() {
  const Path cacheHome = environmentValue("XDG_CACHE_HOME"), home = environmentValue("HOME");
  const Path directory = cacheHome.is_absolute() ? cacheHome / "clang-tune"
                         : isDirectory(home) ? home / ".cache/clang-tune"
                                             : Path("/tmp/clang-tune-" + std::to_string(geteuid()));
  struct stat status{};
  if (stat(directory.c_str(), &status) != 0) {
    std::error_code ignored;
    std::filesystem::create_directories(directory.parent_path(), ignored);
    mkdir(directory.c_str(), 0700);
    if (stat(directory.c_str(), &status) != 0)
      return fail("cannot create {0}; set XDG_CACHE_HOME to a writable folder", directory.string());
  }
  // Records are commands that `tune` replays, so nobody else may be able to plant one.
  if (status.st_uid != geteuid())
    return fail("{0} belongs to another user; set XDG_CACHE_HOME to a folder of yours",
                directory.string());
  return directory;
}

} // namespace ct
