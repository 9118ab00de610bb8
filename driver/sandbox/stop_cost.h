#pragma once

#include "support/time.h"

#include <sys/resource.h>

namespace ct {

/// What it costs a thread to be stopped by ptrace and let go at once.
struct StopCost {
  Seconds wall{}, cpu{};
};

/// Measured at the first call, in some milliseconds.
const StopCost &stopCost();

Seconds cpuTimeOf(const rusage &usage);

} // namespace ct
