#pragma once

#include "driver/replay/project.h"

namespace ct {

/// Follows the user's link, in its folder and environment: if its objects have riders
/// for this image, merges them and links again. Otherwise, or if anything fails, the image
/// stays as it is. The outcome goes into the link's record.
llvm::Error mergeAfterLink(const CompilerCall &call);

/// The same for a private `file`, which was linked from the image's inputs and these objects.
llvm::Error mergeInto(const Path &file, const Image &image, const std::map<UnitId, Path> &objects);

} // namespace ct
