#include "driver/sandbox/file_guard.h"

#include "support/process.h"

#include <llvm/ADT/STLExtras.h>

#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace ct {
namespace fs = std::filesystem;

struct FileGuard::Backup {
  Path copy;
  struct stat status{}; ///< Of the user's file, when it last had this content.

  /// A second name that keeps the inode alive while the run has deleted or replaced the first.
  Path anchor() const { return copy.string() + ".inode"; }
  ~Backup() { unlink(copy.c_str()); }
};

bool FileGuard::covers(const Path &path) const {
  static const Path kernelFolders[] = {"/dev", "/proc", "/sys"};
  return path.is_absolute() && !isWithin(path, scratch) &&
         llvm::none_of(kernelFolders, [&](const Path &root) { return isWithin(path, root); });
}

llvm::Expected<std::shared_ptr<FileGuard::Backup>> FileGuard::backUp(const Path &path,
                                                                     const struct stat &status) {
  // The run may have changed this file already, under another name.
  if (const auto known = backupsOfRun.find(identityOf(status)); known != backupsOfRun.end())
    return known->second;
  std::shared_ptr<Backup> backup = reusable[path];
  if (!backup || !looksUnmodified(backup->status, status) ||
      !sameTime(backup->status.st_ctim, status.st_ctim)) {
    backup = std::make_shared<Backup>();
    backup->copy = folder / std::to_string(backupsMade++);
    backup->status = status;
    const Instant start = currentTime();
    std::error_code error;
    fs::copy_file(path, backup->copy, error);
    copying += currentTime() - start;
    if (error)
      return fail("cannot back up {} before the workload changes it: {}; make it readable, or "
                  "make room in {}",
                  path.string(), llvm::StringRef(error.message()).lower(), scratch.string());
  }
  return backupsOfRun[identityOf(status)] = reusable[path] = backup;
}

llvm::Error FileGuard::remember(const Path &path) {
  if (!covers(path) || originals.contains(path) || isHidden(path))
    return llvm::Error::success();
  Original original{lookAt(path)};
  std::error_code ignored;
  if (S_ISLNK(original.status.st_mode))
    original.linkTarget = fs::read_symlink(path, ignored);
  if (S_ISREG(original.status.st_mode)) {
    CT_TRY(backup, backUp(path, original.status));
    original.status = backup->status;
    original.backup = backup;
  }
  CT_CHECK(addToJournal(path, original));
  sawChange = true;
  originals.emplace(path, std::move(original));
  return llvm::Error::success();
}

llvm::Error FileGuard::addToJournal(const Path &path, const Original &original) const {
  std::ofstream out(journal(), std::ios::binary | std::ios::app);
  out.write(reinterpret_cast<const char *>(&original.status), sizeof original.status);
  for (const Path &name : {path, original.linkTarget, original.backup ? original.backup->copy : ""})
    out << name.native() << '\0';
  return out.flush() ? llvm::Error::success()
                     : fail("cannot back up {} before the workload changes it; make room in {}",
                            path.string(), scratch.string());
}

void FileGuard::noteAlive() const {
  utimensat(AT_FDCWD, journal().c_str(), nullptr, 0);
}

llvm::Error FileGuard::recover() {
  constexpr time_t slackSeconds = 1;
  const time_t killedBy = lookAt(journal()).st_mtime + slackSeconds;
  llvm::Error errors = llvm::Error::success();
  std::ifstream in(journal(), std::ios::binary);
  std::string path, target, copy;
  for (Original original;
       in.read(reinterpret_cast<char *>(&original.status), sizeof original.status) &&
       getline(getline(getline(in, path, '\0'), target, '\0'), copy, '\0').good();
       original = {}) {
    original.linkTarget = target;
    if (!copy.empty()) {
      // Several names of one file share a backup.
      std::shared_ptr<Backup> &backup = backupsOfRun[identityOf(original.status)];
      if (!backup)
        backup = std::make_shared<Backup>(copy, original.status);
      original.backup = backup;
    }
    if (lookAt(path).st_ctime <= killedBy)
      originals.emplace(path, original);
    else if (original.backup && !sameContent(path, copy))
      errors = llvm::joinErrors(
          std::move(errors),
          fail("a killed tuning may have changed {}, which was edited since and is left alone; to "
               "have it as it was before, {}",
               path, rescue(path, *original.backup)));
  }
  return llvm::joinErrors(std::move(errors), restore());
}

llvm::Error FileGuard::beforeWrite(const Path &path) {
  CT_CHECK(remember(path));
  if (covers(path) && touchedPaths.insert(path).second)
    touched.emplace_back(path, lookAt(path));
  return llvm::Error::success();
}

llvm::Error FileGuard::beforeRemove(const Path &path) {
  CT_CHECK(beforeWrite(path));
  // Anchored no sooner than this, because gzip and its like refuse a file with two names. Across
  // file systems the link fails, and the file comes back under a new inode.
  const auto original = originals.find(path);
  if (original != originals.end() && original->second.backup &&
      identityOf(lookAt(path)) == identityOf(original->second.status))
    std::ignore = link(path.c_str(), original->second.backup->anchor().c_str());
  return llvm::Error::success();
}

llvm::Error FileGuard::beforeMove(const Path &from, const Path &to) {
  CT_CHECK(beforeRemove(from));
  CT_CHECK(beforeRemove(to));
  if (S_ISDIR(lookAt(from).st_mode))
    for (const Path &entry : listDirectory(from))
      CT_CHECK(beforeMove(entry, to / entry.filename()));
  return llvm::Error::success();
}

llvm::Error FileGuard::beforeRename(const Path &from, const Path &to) {
  CT_CHECK(beforeMove(from, to));
  return beforeMove(to, from); // RENAME_EXCHANGE moves both ways.
}

std::vector<FileChange> FileGuard::takeChanges() {
  std::vector<FileChange> changes;
  for (const auto &[path, before] : std::exchange(touched, {})) {
    const struct stat now = lookAt(path);
    if (S_ISREG(now.st_mode))
      changes.push_back({path, FileChange::File, !looksUnmodified(before, now)});
    else if (S_ISLNK(now.st_mode))
      changes.push_back({path, FileChange::Link});
    else if (S_ISDIR(now.st_mode) && !S_ISDIR(before.st_mode))
      changes.push_back({path, FileChange::Folder});
    else if (!now.st_mode && before.st_mode)
      changes.push_back({path, FileChange::Deleted});
  }
  touchedPaths.clear();
  return changes;
}

/// Removes what the run left at a path, unless that is the original or can be turned back into it.
std::error_code FileGuard::clear(const Path &path, const Original &original) {
  const struct stat now = lookAt(path);
  std::error_code error;
  const auto canStay = [&] {
    if ((now.st_mode & S_IFMT) != (original.status.st_mode & S_IFMT))
      return false;
    if (S_ISLNK(now.st_mode))
      return fs::read_symlink(path, error) == original.linkTarget;
    return !S_ISREG(now.st_mode) || identityOf(now) == identityOf(original.status);
  };
  if (!now.st_mode || canStay())
    return {};
  // Sockets appear without a call that we stop at. Anything else unknown is not ours to delete.
  if (S_ISDIR(now.st_mode))
    for (const Path &entry : listDirectory(path))
      if (S_ISSOCK(lookAt(entry).st_mode))
        fs::remove(entry, error);
  fs::remove(path, error);
  return error;
}

std::error_code FileGuard::putBack(const Path &path, const Original &original) {
  const mode_t mode = original.status.st_mode;
  const bool missing = !lookAt(path).st_mode;
  if (S_ISREG(mode)) {
    if (missing)
      std::ignore = link(original.backup->anchor().c_str(), path.c_str());
    // Times are too coarse to prove that a short run left the content alone.
    const Path &copy = original.backup->copy;
    return sameContent(path, copy) ? std::error_code() : overwrite(path, copy);
  }
  if (!mode || !missing)
    return {};
  if (S_ISDIR(mode))
    return errorOf(mkdir(path.c_str(), S_IRWXU));
  if (S_ISLNK(mode))
    return errorOf(symlink(original.linkTarget.c_str(), path.c_str()));
  return errorOf(mknod(path.c_str(), mode, original.status.st_rdev));
}

/// Returns the end of a sentence that tells the user where the old content is.
std::string FileGuard::rescue(const Path &path, const Backup &backup) {
  std::error_code error;
  for (const Path &parent : {fs::temp_directory_path(error), path.parent_path()}) {
    std::string shelter = parent / "clang-tune-saved-XXXXXX";
    if (!mkdtemp(shelter.data()))
      continue;
    const Path saved = shelter / path.filename();
    // A link needs no room, and a full disk is a likely reason to be here.
    if (link(backup.copy.c_str(), saved.c_str()) == 0 || fs::copy_file(backup.copy, saved, error))
      return "copy it back from " + saved.string();
  }
  return "its backup could not be saved either";
}

llvm::Error FileGuard::restore() {
  std::map<Path, std::error_code> failures;
  const auto attempt = [&](const Path &path, auto step) {
    noteAlive();
    if (!failures.contains(path))
      if (const std::error_code error = step())
        failures[path] = error;
  };
  // A folder sorts before its content. One that the run made may be read-only.
  for (const auto &entry : originals)
    if (!S_ISDIR(entry.second.status.st_mode) && S_ISDIR(lookAt(entry.first).st_mode))
      chmod(entry.first.c_str(), S_IRWXU);
  for (const auto &entry : llvm::reverse(originals))
    attempt(entry.first, [&] { return clear(entry.first, entry.second); });
  for (const auto &entry : originals)
    attempt(entry.first, [&] {
      // Never write through whatever now stands in place of a folder that could not be restored.
      const auto parent = failures.find(entry.first.parent_path());
      return parent != failures.end() && entry.second.status.st_mode
                 ? parent->second
                 : putBack(entry.first, entry.second);
    });
  for (const auto &entry : llvm::reverse(originals))
    if (entry.second.status.st_mode)
      attempt(entry.first, [&] { return restoreAttributes(entry.first, entry.second.status); });

  unlink(journal().c_str());
  llvm::Error errors = llvm::Error::success();
  for (const auto &[path, error] : failures) {
    const std::shared_ptr<Backup> &backup = originals[path].backup;
    errors = llvm::joinErrors(std::move(errors),
                              fail("cannot restore {} after the workload: {}; {}", path.string(),
                                   llvm::StringRef(error.message()).lower(),
                                   backup ? rescue(path, *backup) : "put it right by hand"));
    reusable.erase(path);
  }
  for (const auto &[path, original] : originals) {
    if (!original.backup)
      continue;
    unlink(original.backup->anchor().c_str());
    original.backup->status = lookAt(path);
  }
  originals.clear();
  backupsOfRun.clear();
  touched.clear();
  touchedPaths.clear();
  return errors;
}

} // namespace ct
