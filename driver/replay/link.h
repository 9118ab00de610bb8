#pragma once

#include "driver/replay/project.h"

namespace ct {

/// How a replayed link differs from the recorded one.
struct LinkChanges {
  /// Unit -> the object to use for it. An empty path leaves the unit out.
  std::map<UnitId, Path> objects;
  /// An object that stands for the units that are left out. It goes where the first of them was.
  Path merged;
  /// The profiling runtime, a shared library.
  Path runtime;
};

/// Does the recorded link again, without side files. Returns the new image, which is in `folder`
/// under the name of the original.
llvm::Expected<Path> relink(const Image &image, const LinkChanges &changes, const Path &folder,
                            const Limits &limits);

/// A hash of what a linked image or an object puts in memory, which debug info and the build id do
/// not change. With `codeOnly`, of its machine code alone.
llvm::Expected<std::string> loadedContentHash(const Path &file, bool codeOnly = false);

} // namespace ct
