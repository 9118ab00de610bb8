#pragma once

#include "driver/replay/project.h"

#include <set>

namespace ct {

/// Modification times of the files that hold a project's code.
using BuildTimes = std::map<Path, int64_t>;
BuildTimes buildTimesOf(const Project &project);

/// Does the next build's work now: compiles the units through the wrapper, updates the archives
/// and links. The files get their earlier times back, so that the build has nothing left to do.
llvm::Error rebuildInPlace(const Project &project, const std::set<UnitId> &units,
                           const BuildTimes &times);

} // namespace ct
