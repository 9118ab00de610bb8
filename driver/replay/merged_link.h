#pragma once

#include "driver/replay/project.h"

namespace ct {

/// Follows the user's link of `image`: if the cache has a link tuning whose members are all the
/// code that was verified, compiles them as one and links again. Otherwise, or if anything fails,
/// the image stays as it is. The outcome goes into the link's record.
llvm::Error applyLinkTuning(const Path &image, const RecordStore &records);

/// The same for a private `file`, which was linked from the image's inputs and these objects.
Outcome applyLinkTuning(const Project &project, const Image &image,
                        const std::map<UnitId, Path> &objects, const Path &file);

} // namespace ct
