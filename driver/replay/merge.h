#pragma once

#include "driver/replay/link.h"
#include "passes/ir/merge.h"

namespace ct {

/// Whether a unit's flags let it be compiled together with others of the same flags.
bool canMerge(const Unit &unit);

/// Merges the members' bitcode for one image. `objects` has an object for each other unit whose
/// recorded one does not count; `plainImage` is the image linked without merging.
llvm::Expected<MergedCode> mergeUnits(const Image &image, const std::map<UnitId, Path> &bitcode,
                                      const std::map<UnitId, Path> &objects, const Path &plainImage,
                                      const Path &output);

} // namespace ct
