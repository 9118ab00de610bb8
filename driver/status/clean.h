#pragma once

#include "driver/project/record.h"

namespace ct {

/// Removes the project's tunings, and makes the next build compile the tuned units plain. Returns
/// the number of cache files removed.
llvm::Expected<size_t> dropTunings(const Path &workingDirectory, const RecordStore &records);

} // namespace ct
