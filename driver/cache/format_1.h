// Format 1 kept what a merged winner chose in `links/IMAGE.json`, and its members named the image.
#pragma once

#include "driver/cache/tuning.h"
#include "support/files.h"

namespace ct {

/// Gives the tuning that was read from `item` its part of the link's, if it had one.
llvm::Error addFormat1Membership(Tuning &tuning, const llvm::json::Object &item,
                                 const Path &cacheFolder);

} // namespace ct
