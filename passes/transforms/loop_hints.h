#pragma once

#include "passes/transforms/settings.h"

namespace llvm {
class Function;
class LLVMContext;
class Loop;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace ct {

/// A loop as the front end emitted it.
struct LoopSite {
  llvm::StringRef function;
  int index;
  /// A copy of the function is for calls in which the loop has this many iterations or more.
  unsigned leastTrips = 0;
};

/// The tag is loop metadata, so it follows the loop through inlining and other copying.
void tagLoop(llvm::Loop &loop, LoopSite site);
std::optional<LoopSite> siteOf(const llvm::Loop &loop);

/// Whether the user has said how to unroll, vectorise or split the loop.
bool hasPragma(const llvm::Loop &loop);

/// Names go without their `llvm.loop.`. A hint replaces one of the same name.
void addHints(llvm::Loop &loop, const Settings &hints);
void removeHint(llvm::Loop &loop, llvm::StringRef name);

/// Removes the tags, and any vector width of ours that went unused: at link time it would be taken
/// as leave to reorder floating-point sums.
void removeTags(llvm::Function &function);

/// LLVM takes a hint for the programmer's word: it then reorders floating-point sums, and warns if
/// it cannot comply. These turn both off in the functions that got hints from us.
void keepHintedSumsInOrder(llvm::PassInstrumentationCallbacks &callbacks);
void silenceMissedHints(llvm::LLVMContext &context);

} // namespace ct
