// `sources.txt` has the size of each source of the tuned programs, and of those beside them:
//
//   format 2
//   tuned 5120 src/lvm.c
//   plain 733 src/linit.c
//
// Code that moves changes the sizes of two sources. So a compile can tell, by one `stat` for most,
// whether it may hold code that was tuned elsewhere. Empty lines keep git's changes apart.
#pragma once

#include "support/files.h"

#include <map>

namespace ct {

class SourceList {
public:
  /// The names are relative to `root`. A line that cannot be read is passed over.
  SourceList(std::string text, Path root) : text(std::move(text)), root(std::move(root)) {}

  enum State {
    Unchanged,
    Changed, ///< Or it is in a folder that the list does not know.
    New,
  };
  State stateOf(llvm::StringRef name) const;
  /// Those that have a tuning, and have changed or are gone.
  std::vector<std::string> changedTunedSources() const;

  /// The list with these sources as they are now, each with whether it has a tuning.
  std::string textWith(const std::map<std::string, bool> &sources) const;

private:
  struct Line {
    bool isTuned;
    uint64_t size;
    llvm::StringRef name;
  };
  std::vector<Line> lines() const;
  uint64_t sizeOf(llvm::StringRef name) const;

  std::string text;
  Path root;
};

} // namespace ct
