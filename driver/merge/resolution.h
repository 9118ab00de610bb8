#pragma once

#include "driver/replay/link.h"

#include <llvm/ADT/StringSet.h>

namespace ct {

/// What lld makes of the symbols of a link's bitcode files.
struct Resolution {
  /// Defined in bitcode, but the loader may pick another definition.
  llvm::StringSet<> interposable;
  /// Those that define a symbol which the link redirects, as `--wrap` does. A reference to it means
  /// one thing in that object and another elsewhere, so no code may move in or out.
  std::set<UnitId> redirecting;
};

/// Runs lld's thin link, which writes `FILE.thinlto.bc` beside each bitcode file. `changes.loose`
/// are the units whose objects are bitcode.
llvm::Expected<Resolution> resolveSymbols(const Image &image, LinkChanges changes,
                                          const Path &folder, const Limits &limits);

} // namespace ct
