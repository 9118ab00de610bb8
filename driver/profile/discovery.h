#pragma once

#include "driver/measure/runner.h"
#include "driver/replay/project.h"

namespace ct {

/// The recorded build behind what the workload loaded. With `program`, only that image and the
/// libraries that it loaded.
llvm::Expected<Project> findProject(const std::vector<LoadedFile> &loaded, const Path &program,
                                    const RecordStore &records);

/// `--only` and `--exclude`.
struct SourceFilter {
  Arguments only, exclude;
  Path directory; ///< Where the patterns were given.

  /// A pattern is matched against every tail of the path, so `*.c`, `lib/*` and `lib` all work.
  bool admits(const Path &source) const;
};

/// The units that may be tuned. Fails, with the reason, if there are none.
llvm::Expected<std::vector<UnitId>> tunableUnits(const Project &project,
                                                 const SourceFilter &filter);

} // namespace ct
