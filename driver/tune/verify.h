#pragma once

#include "driver/measure/confirm.h"
#include "driver/tune/options.h"

namespace ct {

/// Builds the program as the cache has it and plain, both privately, and checks and times one
/// against the other. It changes nothing. Fails if no cached recipe applies.
llvm::Expected<Confirmation> verify(const TuneOptions &options);

} // namespace ct
