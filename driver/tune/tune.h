#pragma once

#include "driver/tune/result.h"
#include "driver/tune/session.h"

namespace ct {

llvm::Expected<TuneResult> tune(const TuneOptions &options);

/// Whether `options.program` has nothing to gain from another tuning: its tunings all applied in
/// its last build, or this very image was searched before with this workload.
llvm::Expected<bool> isFresh(const TuneOptions &options);

} // namespace ct
