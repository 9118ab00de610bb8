#pragma once

namespace llvm {
class Function;
}

namespace ct {

/// Makes a function tell the runtime's simulation of its memory accesses and branches. Accesses to
/// fixed stack slots are left out, since an optimised build keeps those in registers.
void addProbes(llvm::Function &function);

} // namespace ct
