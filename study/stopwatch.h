#pragma once

#include "support/error.h"

namespace ct {

/// Tunes a busy loop among 40 candidates, of which one does 2% less work, through the real race and
/// confirmation. With `inTurn`, no runs share a core. Returns one line of the result.
llvm::Expected<std::string> findPlantedGain(uint64_t seed, bool inTurn);

} // namespace ct
