#pragma once

namespace llvm {
class Module;
}

namespace ct {

/// Removes what `assert`, `__FILE__`, `__LINE__` and inline assembly record of where the source
/// lies. This changes what the code prints, so the module is good only for hashing afterwards.
void forgetSourcePositions(llvm::Module &module);

} // namespace ct
