#pragma once

#include "driver/measure/runner.h"
#include "driver/replay/project.h"
#include "driver/search/plan.h"
#include "kb/base.h"

namespace ct {

/// What the front end made of a unit.
struct ParsedUnit {
  Path bitcode; ///< Empty for a unit that was not profiled, as one with instrumentation of its own.
  std::vector<Path> dependencies;
  double seconds = 0;
};

struct ProgramProfile {
  std::vector<ParsedUnit> parsed; ///< These two are indexed like Project::units.
  std::vector<UnitProfile> units;
  Features features;
  bool usedHardware = false;
  bool complete = true; ///< False if the run was cut off.
};

/// Builds a private copy of the project with these units at -O0 and our runtime, and runs the
/// workload on it for at most `runSeconds`. The user's own build took `plainSeconds`.
llvm::Expected<ProgramProfile> profileAtO0(const Project &project, const std::vector<size_t> &units,
                                           Runner &runner, const Path &scratch, double plainSeconds,
                                           double runSeconds, double deadline);

} // namespace ct
