#pragma once

#include "support/files.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace ct {

bool isArchive(const Path &file);

struct ArchiveMember {
  size_t position;
  llvm::StringRef name, content;
};

llvm::Error forEachMember(const Path &archive,
                          llvm::function_ref<void(const ArchiveMember &)> visit);

/// Writes a copy in which the members at some positions are other files. An empty path drops the
/// member. `output` may be `archive`.
llvm::Error rewriteArchive(const Path &archive, const std::map<size_t, Path> &replacements,
                           const Path &output);

} // namespace ct
