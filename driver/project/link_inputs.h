#pragma once

#include "driver/project/record.h"

namespace ct {

enum class UnitId : size_t {};

/// A file that a link reads.
struct LinkInput {
  size_t argument = 0;  ///< Index into the link's arguments.
  std::string spelling; ///< How the argument names it.
  Path file;
  bool isArchive = false;
  /// The position of a member (0 for a lone object or source) -> its unit.
  std::map<size_t, UnitId> units;
};

inline constexpr llvm::StringRef archiveMagic = "!<arch>\n", thinArchiveMagic = "!<thin>\n";
bool isArchive(const Path &file);

/// The files that a link reads, without their units.
std::vector<LinkInput> inputsOf(const Record &record, const CompilerCall &call);

} // namespace ct
