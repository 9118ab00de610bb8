#pragma once

#include "support/files.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>

namespace ct {

struct ArchiveMember {
  size_t position;
  llvm::StringRef name, content;
};

llvm::Error forEachMember(const Path &archive,
                          llvm::function_ref<void(const ArchiveMember &)> visit);

/// A member of a copy of an archive.
struct MemberCopy {
  Path replacement; ///< Empty: the original's content.
  std::string name; ///< Empty: the original's.
};

/// Writes a copy with other files at some positions. With `order`, it has only the members at those
/// positions. `output` may be `archive`.
llvm::Error rewriteArchive(const Path &archive, const std::map<size_t, MemberCopy> &changes,
                           const Path &output, std::optional<std::vector<size_t>> order = {});

} // namespace ct
