#pragma once

#include "driver/cache/cache.h"

namespace ct {

/// An out-of-tree link names no source, so it cannot find the cache. The compile of a member
/// leaves it a note in the state folder, under the image's file name.
llvm::Error noteLinkTuning(const Cache &cache, const Path &image);

/// The noted caches that still have a tuning for an image of this name.
std::vector<Cache> cachesWithLinkTuning(const Path &image);

} // namespace ct
