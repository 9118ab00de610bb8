#pragma once

#include "driver/sandbox/file_state.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <memory>

namespace ct {

/// A path as a run sees it, and where that is in the real file system. Both are canonical.
struct Place {
  std::string seen, real;
  /// Whether the kernel would come to another place by the path that the run gave.
  bool isRedirected = false;
};

/// The names that a run sees. A name with no *backing* means what it does in its parent's real
/// folder. One that the run deleted is backed by a path at which there is nothing. So a folder
/// moves with all that is in it by one change of backing.
class NameTree {
public:
  struct Entry {
    std::string name;
    ino_t inode;
    unsigned char type;
  };
  /// It only grows, so that a position in it stays valid while entries come and go.
  struct Listing {
    std::vector<Entry> entries;
    llvm::StringSet<> names;
  };
  struct Node {
    Node *parent = nullptr;
    std::string name, backing;
    std::map<std::string, std::unique_ptr<Node>, std::less<>> children;
    std::optional<Listing> listing;

    /// When it was first changed, counted in changes; and what was at its path then.
    uint64_t changedAt = 0;
    struct stat before{};
    bool onlyAppended = false;

    std::string path() const { return parent ? parent->path() + "/" + name : ""; }
  };

  bool isUnchanged() const { return byBacking.empty(); }
  std::string realPathOf(llvm::StringRef seen) const;
  /// For the path that the kernel gives an open file or a working folder.
  std::string seenPathOf(llvm::StringRef real) const;

  enum FinalLink { Follow, Keep };
  /// Follows links as the kernel would for that thread. Nothing if they go round in a circle.
  std::optional<Place> resolve(pid_t thread, std::string absolute, FinalLink finalLink) const;

  Node &at(llvm::StringRef seen);
  void back(Node &node, std::string real);
  /// What each name stands for, with all that is below it. Both must have a backing.
  void exchange(Node &a, Node &b);
  /// Forgets what is below the node.
  void prune(Node &node);

  /// Shows `visit` what a folder holds from `position` on, with the position after each entry,
  /// until it returns false.
  void list(const Place &folder, size_t position,
            llvm::function_ref<bool(const Entry &, size_t)> visit);

  Node root;

private:
  llvm::StringMap<Node *> byBacking;
  /// A descriptor may outlive the name of its file.
  std::vector<std::unique_ptr<Node>> pruned;
};

} // namespace ct
