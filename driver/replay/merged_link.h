#pragma once

#include "driver/project/record.h"

namespace ct {

/// Follows the user's link of `image`: if the cache has a link tuning whose members are all the
/// code that was verified, compiles them as one and links again. Otherwise, or if anything fails,
/// the image stays as it is. The outcome goes into the link's record.
llvm::Error applyLinkTuning(const Path &image, const RecordStore &records);

} // namespace ct
