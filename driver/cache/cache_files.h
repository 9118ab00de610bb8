// The documents in a cache folder, read and written so that several change as one.
#pragma once

#include "support/json.h"

namespace ct {

Path pendingFile(const Path &cacheFolder);

/// The items of `CACHE/KIND/NAME.json`; none if there is no such file.
llvm::Expected<llvm::json::Value> readCacheFile(const Path &file);

/// Gives each file its items, and removes those with none.
llvm::Error writeTogether(const Path &cacheFolder, const std::map<Path, llvm::json::Array> &files);

} // namespace ct
