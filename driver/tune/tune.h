#pragma once

#include "driver/tune/options.h"
#include "driver/tune/result.h"

namespace ct {

llvm::Expected<TuneResult> tune(const TuneOptions &options);

/// Whether `options.target.program` has nothing to gain from another tuning: its tunings all
/// applied in its last build, or this very image was searched before with this workload.
llvm::Expected<bool> isFresh(const TuneOptions &options);

} // namespace ct
