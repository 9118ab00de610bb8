#pragma once

#include <llvm/IR/Module.h>

namespace ct {

/// Asks Linux on x86-64 for huge pages under the unit's large arrays, and under the large blocks
/// that the functions which the workload ran allocate. The allocator stays the program's own.
void adviseHugePages(llvm::Module &module);

} // namespace ct
