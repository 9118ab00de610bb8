#pragma once

#include "passes/carry/shape.h"
#include "passes/ir/layout.h"

namespace ct {

/// An earlier function's counters in today's layout. Blocks that are new get what the flow through
/// the others leaves for them. Empty if too little is left of the code that ran.
std::vector<uint64_t> carryCounters(llvm::ArrayRef<uint64_t> counters, const Shape &before,
                                    const Shape &now, const BlockPairs &pairs,
                                    const CounterLayout &layout);

/// To two digits.
uint64_t roundedCount(uint64_t count);
/// A decision keeps two digits of its rarer way.
void roundCounters(const CounterLayout &layout, std::vector<uint64_t> &counters);

} // namespace ct
