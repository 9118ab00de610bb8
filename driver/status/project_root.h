#pragma once

#include "driver/project/record.h"

namespace ct {

/// The project that the user is in: the folder that holds the nearest cache or checkout.
Path projectRoot(const Path &workingDirectory);

/// For each file that the project's builds made, the record of what it holds now.
std::vector<Record> currentRecords(const Path &workingDirectory, const RecordStore &records);

/// Says which cache or config above the working directory belongs to another user, and is ignored.
Arguments ignoredFiles(const Path &workingDirectory);

} // namespace ct
