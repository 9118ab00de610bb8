#pragma once

#include "driver/replay/project.h"

#include <set>

namespace ct {

/// For each of a link's inputs, the positions of the members that the linker takes from it, in the
/// order in which it takes them.
using TakenMembers = std::vector<std::vector<size_t>>;

/// How a replayed link differs from the recorded one.
struct LinkChanges {
  /// Unit -> the object to use for it.
  std::map<UnitId, Path> objects;
  /// The profiling runtime, a shared library.
  Path runtime;
  /// Archives give just these, whatever the other objects refer to.
  std::optional<TakenMembers> taken;
  /// Of `objects`, those that are named on the command line even if they are members of an archive.
  std::set<UnitId> loose;
  Arguments flags;        ///< They come last.
  bool writesMap = false; ///< Over the user's, if the link makes one.
};

/// Does the recorded link again, without side files. Returns the new image, which is in `folder`
/// under the name of the original.
llvm::Expected<Path> relink(const Image &image, const LinkChanges &changes, const Path &folder,
                            const Limits &limits);

/// Asks the user's linker.
llvm::Expected<TakenMembers> membersTakenBy(const Image &image,
                                            const std::map<UnitId, Path> &objects,
                                            const Path &folder, const Limits &limits);

/// A hash of what a linked image or an object puts in memory, which debug info and the build id do
/// not change. With `codeOnly`, of its machine code alone.
llvm::Expected<std::string> loadedContentHash(const Path &file, bool codeOnly = false);

} // namespace ct
