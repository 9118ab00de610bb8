#pragma once

#include "driver/tune/profiling.h"

namespace ct {

/// The program that the next build would give if the hot units had no tuning.
struct Baseline {
  /// Objects for the units whose recorded ones do not count: gone, out of date or tuned.
  std::map<size_t, Path> objects;
  Substitutions files;
};

llvm::Expected<Baseline> buildBaseline(const Project &project, const ProgramProfile &profile,
                                       const HotCode &code, const Path &scratch, double deadline);

} // namespace ct
