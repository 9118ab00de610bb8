#pragma once

#include "driver/replay/project.h"

#include <set>

namespace ct {

/// Makes the next `make` or `ninja` compile these units again, with or without depfiles, by
/// setting the time of what holds their code back to 1970. Nothing is deleted.
llvm::Error markOutOfDate(const Project &project, const std::set<size_t> &units);

/// The same for what lies outside the project: these units as another target or build folder
/// compiled them, and other images that link the project's objects or archives of them. A file
/// that is not ours to touch is passed over.
void markOtherBuildsOutOfDate(const Project &project, const std::set<size_t> &units,
                              const RecordStore &records);

/// Modification times of the files that hold a project's code.
using BuildTimes = std::map<Path, int64_t>;
BuildTimes buildTimesOf(const Project &project);

/// Does the next build's work now: compiles the units through the wrapper, updates the archives
/// and links. The files get their earlier times back, so that the build has nothing left to do.
llvm::Error rebuildInPlace(const Project &project, const std::set<size_t> &units,
                           const BuildTimes &times);

} // namespace ct
