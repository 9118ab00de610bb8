#pragma once

#include "support/files.h"

namespace ct {

/// A key that follows a build product when it is moved, copied or put in an archive. For a linked
/// image it comes from the build id, which survives `strip`. Otherwise it hashes the size and both
/// ends, so that it costs the same for any file.
std::string fingerprintOf(llvm::StringRef content);
llvm::Expected<std::string> fingerprintFile(const Path &path);

} // namespace ct
