#pragma once

#include <vector>

namespace llvm {
class Function;
class Loop;
class LoopInfo;
} // namespace llvm

namespace ct {

/// The loops of a function fresh from the front end, in source order, outer before inner.
/// `Choice::loop` indexes this list.
std::vector<llvm::Loop *> sourceLoops(const llvm::LoopInfo &loops);

/// The linker keeps one unit's copy of an inline function or template, which need not be this
/// one. Gives the unit's direct calls a copy of their own, and returns it; null if the function is
/// not of that kind or cannot be copied. The original stays for those who take its address.
llvm::Function *makePrivateCopy(llvm::Function &function);

} // namespace ct
