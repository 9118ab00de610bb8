// The files in a cache folder, read and written so that several change as one.
#pragma once

#include "support/json.h"

namespace ct {

inline constexpr int cacheFormat = 2;
inline constexpr const char *sourceListName = "sources.txt", *gitAttributesName = ".gitattributes";

Path pendingFile(const Path &cacheFolder);

/// `name` is relative to the folder. Empty if there is no such file.
llvm::Expected<std::string> readCacheText(const Path &cacheFolder, const Path &name);
/// The items of a document; none if there is no such file.
llvm::Expected<llvm::json::Value> readCacheItems(const Path &cacheFolder, const Path &name);

/// Gives each named file its text, and removes those with none. One that has it is not touched.
llvm::Error writeTogether(const Path &cacheFolder, const std::map<Path, std::string> &files);

} // namespace ct
