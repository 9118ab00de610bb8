#pragma once

#include "driver/measure/runner.h"
#include "driver/replay/project.h"
#include "kb/base.h"
#include "passes/profile/profile.h"

namespace ct {

/// What the front end made of a unit.
struct ParsedUnit {
  Path bitcode; ///< Empty for a unit that was not profiled, as one with instrumentation of its own.
  std::vector<Path> dependencies;
  Seconds seconds{};
};

struct ProgramProfile {
  IdVector<UnitId, ParsedUnit> parsed;
  IdVector<UnitId, UnitProfile> units;
  Features features;
  bool usedHardware = false;
  bool complete = true; ///< False if the run was cut off.
};

/// Builds a private copy of the project with these units at -O0 and our runtime, and runs the
/// workload on it for at most `runSeconds`. With `simulate`, the features include those of
/// simulated caches and branches.
llvm::Expected<ProgramProfile> profileAtO0(const Project &project, const std::vector<UnitId> &units,
                                           Runner &runner, const Path &scratch, bool simulate,
                                           Seconds runSeconds, Deadline deadline);

} // namespace ct
