#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace ct {

/// The identity of a unit's code as the front end emits it: a cryptographic hash, in hex, that is
/// the same after a comment edit, a moved checkout or a change of `-g`, and differs after any
/// other change to the code, the target CPU or the compiler's version.
std::string codeDigest(const llvm::Module &module);

} // namespace ct
