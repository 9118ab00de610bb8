#include "driver/sandbox/scratch.h"

#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/file.h>
#include <sys/stat.h>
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

/// A line for each file that a journal of release 0.2 has a backup of. An entry is the file's
/// `stat`, then its name, link target and backup's name, each ended by NUL.
std::string backupsIn(const Path &scratch) {
  std::string lines, path, target, copy;
  for (const Path &folder : listDirectory(scratch / "runs")) {
    std::ifstream in(folder / "journal-1", std::ios::binary);
    while (getline(getline(getline(in.ignore(sizeof(struct stat)), path, '\0'), target, '\0'), copy,
                   '\0')
               .good())
      if (!copy.empty())
        lines += formatText("\n  {} as it was before: {}", path, copy);
  }
  return lines;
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

llvm::Error removeAbandonedScratch(const Path &parent) {
  llvm::Error errors = llvm::Error::success();
  std::error_code ignored;
  for (const Path &folder : listDirectory(parent))
    if (const int lock = claim(folder); lock >= 0) {
      // Without its lock it is not looked at again.
      if (const std::string backups = backupsIn(folder);
          !backups.empty() && std::filesystem::remove(folder / lockName, ignored))
        errors = llvm::joinErrors(std::move(errors),
                                  fail("a killed tuning by an earlier release may have left files "
                                       "changed; copy back those that you need, then delete {}:{}",
                                       folder.string(), backups));
      else
        std::filesystem::remove_all(folder, ignored);
      close(lock);
    }
  return errors;
}

} // namespace ct
