#include "driver/sandbox/scratch.h"

#include "driver/sandbox/file_guard.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ct {
namespace {

constexpr const char *lockName = "owner.lock";

/// -1 unless the folder is ours, private, and left by a process that has ended.
int claim(const Path &folder) {
  struct stat status{};
  if (!folder.filename().native().starts_with("clang-tune-") ||
      lstat(folder.c_str(), &status) != 0 || status.st_uid != geteuid() ||
      status.st_mode != (S_IFDIR | S_IRWXU))
    return -1;
  const int lock = open((folder / lockName).c_str(), O_RDWR | O_CLOEXEC);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
    return lock;
  close(lock);
  return -1;
}

} // namespace

llvm::Expected<Scratch> Scratch::create(const Path &parent) {
  CT_TRY(folder, TemporaryDirectory::create(parent));
  // It gets its name only once it is locked.
  const Path unnamed = folder.path() / "new.lock";
  Scratch scratch(std::move(folder), open(unnamed.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (scratch.lock < 0)
    return fail("cannot write in {}: {}", scratch.path().string(), std::strerror(errno));
  if (flock(scratch.lock, LOCK_EX) == 0)
    std::rename(unnamed.c_str(), (scratch.path() / lockName).c_str());
  return scratch;
}

Scratch::Scratch(Scratch &&other) noexcept
    : folder(std::move(other.folder)), lock(std::exchange(other.lock, -1)) {}

Scratch::~Scratch() {
  if (lock < 0)
    return;
  std::error_code ignored;
  std::filesystem::remove_all(path(), ignored);
  close(lock);
}

llvm::Error recoverAfterKill(const Path &parent) {
  llvm::Error errors = llvm::Error::success();
  std::error_code ignored;
  for (const Path &folder : listDirectory(parent))
    if (const int lock = claim(folder); lock >= 0) {
      for (const Path &backups : listDirectory(folder / "runs"))
        errors = llvm::joinErrors(std::move(errors), FileGuard(folder, backups).recover());
      std::filesystem::remove_all(folder, ignored);
      close(lock);
    }
  return errors;
}

} // namespace ct
