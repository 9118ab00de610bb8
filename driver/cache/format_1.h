// Format 1 kept all of a tuning in its item, with no outlines. What a merged winner chose was in
// `links/IMAGE.json`, and its members named the image.
#pragma once

#include "driver/cache/tuning.h"
#include "support/files.h"

namespace ct {

bool areFormat1Items(const llvm::json::Value &items);

llvm::Expected<std::vector<Tuning>> readFormat1(const llvm::json::Value &items, const Path &file,
                                                const Path &cacheFolder);

} // namespace ct
