#pragma once

#include "driver/tune/profiling.h"

namespace ct {

/// The units among `tunable` that have at least 0.3% of the cost or allocate large blocks, 32 at
/// most.
llvm::Expected<HotCode> pickHotUnits(const Project &project, const ProgramProfile &profile,
                                     const std::vector<size_t> &tunable);

} // namespace ct
