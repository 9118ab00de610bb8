// The targets of indirect calls and the sizes of memory operations. They are counted in the -O0
// run, and handed to LLVM's own passes as value profiles.
#pragma once

#include "passes/ir/layout.h"

namespace llvm {
class CallBase;
class GlobalVariable;
} // namespace llvm

namespace ct {

/// Those of a function fresh from the front end, in order.
std::vector<llvm::CallBase *> valueSites(llvm::Function &function);

/// In a unit's counts file, the sites' counters follow all others.
size_t valueCounterCount(llvm::ArrayRef<CounterLayout> layouts);

/// Makes the sites count from index `first` on, and labels the functions.
void countValues(llvm::ArrayRef<CounterLayout> layouts, llvm::GlobalVariable *counters,
                 uint64_t first);

/// The values that are common enough to act on.
Values commonValues(llvm::ArrayRef<CounterLayout> layouts, const Flows &flows,
                    llvm::ArrayRef<uint64_t> counters);

/// Counts of calls are multiplied by `scale`, as those of blocks are. Values that fit no site are
/// passed over.
void annotateWithValues(llvm::Module &module, const Flows &flows, const Values &values,
                        double scale);

} // namespace ct
