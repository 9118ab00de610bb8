#pragma once

#include "driver/replay/project.h"

#include <set>

namespace ct {

/// The files by whose dates the build decides to compile a unit. Under libtool that is not the
/// object but a `.lo` file, which lies beside it or beside its `.libs` folder.
std::vector<Path> targetsOf(const Unit &unit);

/// Makes the next `make` or `ninja` compile these units again, with or without depfiles, by
/// setting the time of what holds their code back to 1970. Nothing is deleted.
llvm::Error markOutOfDate(const Project &project, const std::set<UnitId> &units);

/// The same for what lies outside the project: these units as another target or build folder
/// compiled them, and other images that link the project's objects or archives of them. A file
/// that is not ours to touch is passed over.
void markOtherBuildsOutOfDate(const Project &project, const std::set<UnitId> &units,
                              const RecordStore &records);

} // namespace ct
