#pragma once

#include "passes/ir/layout.h"
#include "passes/profile/profile.h"

namespace ct {

/// Fills in the profile's functions and software counters from the functions that ran. Their
/// locals are promoted on the way.
void explainCosts(llvm::Module &module, const Flows &flows, UnitProfile &profile);

} // namespace ct
