#include "driver/sandbox/file_state.h"

#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace ct {
namespace fs = std::filesystem;

constexpr mode_t permissionBits = 07777;

std::error_code errorOf(int result) {
  return result < 0 ? std::error_code(errno, std::generic_category()) : std::error_code();
}

struct stat lookAt(const Path &path) {
  struct stat status{};
  std::error_code ignored;
  if (lstat(path.c_str(), &status) != 0 ||
      fs::canonical(path.parent_path(), ignored) != path.parent_path())
    return {};
  return status;
}

bool isHidden(const Path &path) {
  struct stat status{};
  return lstat(path.c_str(), &status) != 0 && errno != ENOENT && errno != ENOTDIR;
}

bool sameTime(const timespec &a, const timespec &b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool looksUnmodified(const struct stat &a, const struct stat &b) {
  return identityOf(a) == identityOf(b) && a.st_size == b.st_size && sameTime(a.st_mtim, b.st_mtim);
}

bool sameContent(const Path &first, const Path &second) {
  std::ifstream a(first, std::ios::binary), b(second, std::ios::binary);
  std::vector<char> left(1 << 16), right(left.size());
  while (a && b) {
    a.read(left.data(), std::ssize(left));
    b.read(right.data(), std::ssize(right));
    if (a.gcount() != b.gcount() || left != right)
      return false;
  }
  return a.eof() && b.eof();
}

std::error_code restoreAttributes(const Path &path, const struct stat &wanted) {
  const struct stat now = lookAt(path);
  // Only root may give a file away; for others the content is what can be saved.
  if (now.st_uid != wanted.st_uid || now.st_gid != wanted.st_gid)
    std::ignore = lchown(path.c_str(), wanted.st_uid, wanted.st_gid);
  // Someone else's file may be writable although its times are not ours to set.
  const timespec times[] = {{0, UTIME_OMIT}, wanted.st_mtim};
  if (!sameTime(now.st_mtim, wanted.st_mtim))
    utimensat(AT_FDCWD, path.c_str(), times, AT_SYMLINK_NOFOLLOW);
  if (now.st_mode == wanted.st_mode)
    return {};
  return errorOf(chmod(path.c_str(), wanted.st_mode & permissionBits));
}

std::error_code overwrite(const Path &path, const Path &source) {
  if (access(path.c_str(), W_OK) != 0)
    chmod(path.c_str(), S_IRUSR | S_IWUSR);
  std::ifstream from(source, std::ios::binary);
  if (!from)
    return errorOf(-1);
  std::ofstream to(path, std::ios::binary);
  std::vector<char> block(1 << 16);
  while (to && from.read(block.data(), std::ssize(block)).gcount() > 0)
    to.write(block.data(), from.gcount());
  to.close();
  return errorOf(to && !from.bad() ? 0 : -1);
}

} // namespace ct
