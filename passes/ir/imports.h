// ThinLTO gives a module the bodies of other units' functions. Two kinds would change what the link
// means, and lose their bodies again.
//
// A shared library's exported function may be replaced when the program is loaded.
//
// Code that is compiled without exceptions, as C is, claims that nothing unwinds through it. A call
// from another unit does not know that, so its `catch` works. Inlining either way would lose that.
#pragma once

#include <llvm/ADT/StringSet.h>

namespace llvm {
class Module;
}

namespace ct {

/// Notes on each function of a module fresh from the front end what its unit assumes of exceptions.
void markUnwinding(llvm::Module &module);

void dropUnsafeImports(llvm::Module &module, const llvm::StringSet<> &interposable);

/// Whether the unit's assembly reads a file, which a later compile could find changed or missing.
bool assemblyReadsFiles(const llvm::Module &module);

} // namespace ct
