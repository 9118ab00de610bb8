#pragma once

namespace llvm {
class Function;
}

namespace ct {

/// LLVM breaks `a[i][j - 1]` into a chain of additions, and Polly then sees one long row. Unless
/// the loop bounds are constants, it has to assume that `j` runs on into the next row. This gives
/// such accesses their subscripts back. A wrong guess is harmless: the address stays the same, and
/// Polly checks at run time that each subscript is in range.
void restoreSubscripts(llvm::Function &function);

} // namespace ct
