#pragma once

#include "driver/project/record.h"

namespace ct {

/// Makes the next build compile each unit of the project for which the cache now has something else
/// than when it was built. Returns the number of sources.
llvm::Expected<size_t> refreshBuilds(const Path &workingDirectory, const RecordStore &records);

} // namespace ct
