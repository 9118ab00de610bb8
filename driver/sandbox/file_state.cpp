#include "driver/sandbox/file_state.h"

#include "support/interrupt.h"

#include <llvm/ADT/ScopeExit.h>

#include <climits>
#include <cstring>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

namespace ct {
namespace {

llvm::Error lastError() {
  return fail("{}", llvm::StringRef(std::strerror(errno)).lower());
}

llvm::Error copyContent(int from, int to, off_t bytes, Deadline deadline) {
  constexpr off_t chunk = 16 << 20;
  for (off_t at = 0; at < bytes && (at = lseek(from, at, SEEK_DATA)) >= 0;) {
    if (interrupted() || currentTime() > deadline)
      return fail("{}", interrupted() ? "interrupted" : "it is too large for the budget");
    const off_t count = std::min({lseek(from, at, SEEK_HOLE), bytes, at + chunk}) - at;
    if (count <= 0)
      break;
    // The first shares blocks where the file system can, but does not cross into another.
    lseek(to, at, SEEK_SET);
    if (copy_file_range(from, &at, to, nullptr, count, 0) <= 0 &&
        sendfile(to, from, &at, count) < 0)
      return lastError();
  }
  return ftruncate(to, bytes) == 0 ? llvm::Error::success() : lastError();
}

llvm::Error copyFile(const Path &from, const Path &to, off_t bytes, Deadline deadline) {
  const int target = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  const int source =
      target < 0 ? -1 : open(bytes ? from.c_str() : "/dev/null", O_RDONLY | O_CLOEXEC);
  const llvm::scope_exit closeBoth([&] {
    close(source);
    close(target);
  });
  return source < 0 ? lastError() : copyContent(source, target, bytes, deadline);
}

} // namespace

struct stat lookAt(const Path &path) {
  struct stat status{};
  lstat(path.c_str(), &status);
  return status;
}

std::string targetOf(const Path &link) {
  char target[PATH_MAX];
  const ssize_t size = readlink(link.c_str(), target, sizeof target);
  return size < 0 ? std::string() : std::string(target, size);
}

bool looksUnmodified(const struct stat &a, const struct stat &b) {
  return identityOf(a) == identityOf(b) && a.st_size == b.st_size &&
         a.st_mtim.tv_sec == b.st_mtim.tv_sec && a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

llvm::Error copyEntry(const Path &from, const Path &to, off_t bytes, Deadline deadline) {
  const struct stat status = lookAt(from);
  if (S_ISREG(status.st_mode)) {
    CT_CHECK(copyFile(from, to, bytes, deadline));
  } else if ((S_ISDIR(status.st_mode)   ? mkdir(to.c_str(), 0)
              : S_ISLNK(status.st_mode) ? symlink(targetOf(from).c_str(), to.c_str())
                                        : mknod(to.c_str(), status.st_mode, status.st_rdev)) != 0) {
    return lastError();
  }
  // Only root may give a file away.
  std::ignore = lchown(to.c_str(), status.st_uid, status.st_gid);
  if (!S_ISLNK(status.st_mode))
    chmod(to.c_str(), status.st_mode & ALLPERMS);
  const timespec times[] = {status.st_atim, status.st_mtim};
  utimensat(AT_FDCWD, to.c_str(), times, AT_SYMLINK_NOFOLLOW);
  return llvm::Error::success();
}

} // namespace ct
