#pragma once

#include "driver/measure/budget.h"
#include "driver/measure/runner.h"
#include "driver/replay/project.h"

namespace ct {

/// The units to build for the -O0 profile: all of them, unless that would take too much of the
/// budget. Then the user's own build is sampled, and they are those in which it was found most.
llvm::Expected<std::vector<UnitId>> unitsWorthProfiling(const Project &project, Runner &runner,
                                                        const Budget &budget);

} // namespace ct
