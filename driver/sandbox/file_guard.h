#pragma once

#include "driver/sandbox/file_state.h"
#include "support/time.h"

#include <map>
#include <memory>
#include <set>
#include <vector>

namespace ct {

/// A path that a command wrote, created or deleted.
struct FileChange {
  Path path;
  enum Kind { File, Link, Folder, Deleted } kind;
  bool modified = true; ///< False for a file that was only opened for writing.
};

/// Undoes what a run does to the file system. It is told of each change before the change is made,
/// and keeps what was at the path the first time. Paths are canonical. Those in /dev, /proc, /sys
/// and the scratch folder, and empty ones, are passed over.
class FileGuard {
public:
  /// Backups are kept in `backups`, an existing folder inside `scratch`.
  FileGuard(Path scratch, Path backups) : scratch(std::move(scratch)), folder(std::move(backups)) {}

  /// Protects a path without listing it among the changes.
  llvm::Error remember(const Path &path);
  llvm::Error beforeWrite(const Path &path);
  llvm::Error beforeRemove(const Path &path);
  llvm::Error beforeRename(const Path &from, const Path &to);

  /// What has changed since the last call, in the order in which it was first touched.
  std::vector<FileChange> takeChanges();

  /// Puts back all that it can. A backup that cannot be put back is moved out of the scratch
  /// folder, and the error says where.
  llvm::Error restore();

  /// Says in the journal that the run is still going on. Safe beside the other calls.
  void noteAlive() const;
  /// Restores what the journal of a killed guard lists, but not a file that was changed since.
  llvm::Error recover();

  bool hasSeenChanges() const { return sawChange; }
  Seconds secondsCopying() const { return copying; }

private:
  struct Backup;
  struct Original {
    struct stat status{}; ///< The mode is 0 if nothing was there.
    Path linkTarget;
    std::shared_ptr<Backup> backup;
  };

  /// For each path: its `stat`, then its name, link target and backup's name, each ended by NUL.
  Path journal() const { return folder / "journal-1"; }
  llvm::Error addToJournal(const Path &path, const Original &original) const;
  bool covers(const Path &path) const;
  llvm::Expected<std::shared_ptr<Backup>> backUp(const Path &path, const struct stat &status);
  llvm::Error beforeMove(const Path &from, const Path &to);
  static std::error_code clear(const Path &path, const Original &original);
  static std::error_code putBack(const Path &path, const Original &original);
  static std::string rescue(const Path &path, const Backup &backup);

  Path scratch, folder;
  std::map<Path, Original> originals;
  std::map<FileIdentity, std::shared_ptr<Backup>> backupsOfRun;
  std::map<Path, std::shared_ptr<Backup>> reusable;
  std::vector<std::pair<Path, struct stat>> touched;
  std::set<Path> touchedPaths;
  unsigned backupsMade = 0;
  Seconds copying{};
  bool sawChange = false;
};

} // namespace ct
