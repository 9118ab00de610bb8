#pragma once

#include "driver/sandbox/name_tree.h"

#include <expected>

namespace ct {

/// A path that a command wrote, created or deleted.
struct FileChange {
  Path path;
  enum Kind { File, Link, Folder, Deleted } kind;
  Path content;         ///< Where it really is.
  bool modified = true; ///< False for a file that was only opened for writing.
  uint64_t start = 0;   ///< Where the run's own bytes begin, in a file that it only appended to.
};

/// One run's view of the file system: the user's files, under its own changes. Whatever it makes or
/// alters gets a numbered file in the store, and removing or renaming changes only the NameTree.
class PrivateFiles {
public:
  /// `store` is an empty folder inside `scratch`, and is left empty. No copy may end after
  /// `copyBy`.
  PrivateFiles(Path scratch, Path store, Deadline copyBy)
      : scratch(std::move(scratch)), store(std::move(store)), copyBy(copyBy) {}
  PrivateFiles(const PrivateFiles &) = delete;
  ~PrivateFiles();

  /// The real path for the kernel to act on, or the errno of the call.
  using Target = std::expected<std::string, int>;
  /// For a call that makes a new name.
  Target toCreate(const Place &place);
  /// For an open with these flags, which allow a change.
  Target toWrite(const Place &place, int flags);
  /// For a call that changes a mode, an owner, times or the count of links.
  Target toAlter(const Place &place);
  /// These do the work themselves, and return 0 or an errno.
  int remove(const Place &place, bool asFolder);
  int rename(const Place &from, const Place &to, unsigned flags);

  /// Like the tree's, but it also knows the other names of a file that was copied.
  std::optional<Place> resolve(pid_t thread, std::string absolute, NameTree::FinalLink finalLink);

  /// The kernel's folders and our own are used as they are.
  bool covers(const Place &place) const;
  bool isPrivate(const Place &place) const { return isWithin(place.real, store); }

  /// A name for the same file that fits in the address of a socket.
  std::string shortNameOf(const Path &real);

  /// Why a change could not be made private. The run must not go on then.
  llvm::Error takeProblem();
  /// What has changed since the last call, in the order in which it was first touched.
  std::vector<FileChange> takeChanges();

  struct Copying {
    Seconds seconds{};
    Path largest;
    off_t largestBytes = 0;
  } copying;
  NameTree names;
  const Path scratch, store;

private:
  using Node = NameTree::Node;

  std::string newSlot() { return store / std::to_string(slots++); }
  Node &touch(const Place &place);
  int mayChangeName(const Place &place) const;
  bool isEmpty(const Place &folder);
  void discard(Node &node, const std::string &real);
  Target copyUp(const Place &place, bool keepsContent);
  void collect(Node &node, std::map<uint64_t, FileChange> &found);

  Deadline copyBy;
  uint64_t slots = 0, changes = 0;
  /// For a user's file with several names: a name of its copy that the run cannot remove.
  std::map<FileIdentity, std::string> copies;
  std::string problem;
  int storeDescriptor = -1;
};

} // namespace ct
