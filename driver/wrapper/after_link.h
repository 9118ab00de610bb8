#pragma once

#include "driver/project/record.h"

#include <optional>

namespace ct {

/// If the workload, a shell command, runs `image`: the folder to run it in. A recursive make links
/// below the folder where the user typed the command, so the folders above are tried too.
/// `program` is the file that it runs, where that is not its first word.
std::optional<Path> workloadDirectory(const std::string &workload, const std::string &program,
                                      const Path &image, const Path &linkDirectory);

/// Hands a finished link to the driver if the cache has a recipe for it, or if CLANG_TUNE_RUN
/// names its program. Returns the wait status to end with, which only a signal makes a failure.
int afterLink(const CompilerCall &call, const Arguments &words, const Record &record);

} // namespace ct
