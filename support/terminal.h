#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace ct {

/// `--quiet`: from now on there is no progress and there are no notes.
void beQuiet();

/// Where notes go: stderr, or nowhere.
llvm::raw_ostream &notes();
bool showsProgress();

/// On a terminal that has them, unless NO_COLOR is set.
bool wantsColour(const llvm::raw_ostream &stream);

/// Without the control characters by which a name from someone's cache could steer a terminal.
std::string printable(llvm::StringRef text);

/// The name that is fewest edits away from `word`.
std::string nearestName(llvm::StringRef word, llvm::ArrayRef<std::string> names);

} // namespace ct
