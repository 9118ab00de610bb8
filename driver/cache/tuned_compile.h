#pragma once

#include "driver/cache/lookup.h"

namespace ct {

/// A source of a compiler call, with what the cache has for it.
struct SourceToCompile {
  std::string name; ///< As on the command line.
  Path output;      ///< Its object, or the image of a call that links.
  Lookup lookup;

  /// Results. The outcome is that of the lookup if no tuning applied.
  RecordedSource recorded = {name, lookup.otherwise, lookup.stamp()};
  bool isMember = false; ///< Of a merged link.
};

/// Has `run` run the command with the cached tunings on offer, and gives each object that is due
/// one its rider. Edited code with floating point takes three runs, of which the last counts.
/// `makesObjects` is false where clang links the objects and removes them.
llvm::Error compileTuned(const CompilerCall &call, const Command &command,
                         llvm::MutableArrayRef<SourceToCompile> sources, bool makesObjects,
                         llvm::function_ref<llvm::Error(Command)> run);

} // namespace ct
