#pragma once

#include "passes/transforms/pass_runner.h"

namespace ct {

/// Whether the data is hashed on its way to the table, or is more or less the index itself.
enum class Lookups { Hashed, Indexed };

/// Where data that a loop steps through picks a place in a large table, prefetches the place that
/// the data `distance` elements further on will pick. For code that no pass will change.
void prefetchAhead(llvm::Function &function, Lookups wanted, unsigned distance, PassRunner &runner);

} // namespace ct
