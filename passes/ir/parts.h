#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Module;
}

namespace ct {

struct ModulePart {
  std::unique_ptr<llvm::Module> module;
  bool isHot = true;
};

/// Whether compiling it whole would be slow enough to split it.
bool isLarge(const llvm::Module &module);

/// Splits a large module whose functions have been inlined and have a profile, so that the parts
/// compile in parallel and a change to a hot function compiles little else. The first part keeps
/// the variables and whatever cannot move. Local symbols become hidden ones that end in `suffix`.
std::vector<ModulePart> splitIntoParts(std::unique_ptr<llvm::Module> module,
                                       const std::string &suffix);

} // namespace ct
