#pragma once

#include "driver/profile/hot_code.h"
#include "driver/profile/profiling.h"

namespace ct {

/// The program that the next build would give if the hot units had no tuning.
struct Baseline {
  /// Objects for the units whose recorded ones do not count: gone, out of date or tuned.
  std::map<UnitId, Path> objects;
  Substitutions files;
};

llvm::Expected<Baseline> buildBaseline(const Project &project, const ProgramProfile &profile,
                                       const HotCode &code, const Path &scratch, Deadline deadline);

} // namespace ct
