#pragma once

#include <llvm/Support/Error.h>

namespace ct {

/// Waits until this user runs no other `tune` or `train`, since each would disturb the other's
/// timings and could mix its recipes with the other's. Held until the process ends.
llvm::Error takeTimingLock();

} // namespace ct
