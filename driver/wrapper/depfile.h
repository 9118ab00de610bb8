// Git can add, change or remove a tuning without our knowing, and only a depfile can tell the
// build.
#pragma once

#include "driver/cache/lookup.h"

namespace ct {

/// Makes the object of a compile depend on the cache's files for its source. Does nothing if the
/// call wrote no depfile.
llvm::Error addCacheToDepfile(const CompilerCall &call, const Lookup &lookup,
                              const Path &workingDirectory);

} // namespace ct
