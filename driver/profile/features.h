#pragma once

#include "kb/base.h"
#include "passes/profile/events.h"

namespace ct {

/// A program's features, from the counters of its blocks and from either the simulation or a PMU.
///
/// A CPU counts machine instructions and we count operations, so rates of the two cannot be
/// compared. But a miss is the same event to both. So a PMU's misses take the simulation's names
/// and are divided by our operations, which lets them choose among programs that were measured
/// without one. All its readings are kept as well, per machine instruction, for bases that have
/// them.
Features featuresOf(Events software, const Events &simulated, const Events &hardware);

} // namespace ct
