#pragma once

#include "passes/recipe/catalogue.h"
#include "passes/recipe/recipe.h"

#include <llvm/Support/Error.h>

namespace llvm::cl {
class Option;
}

namespace ct {

/// The choice must have been read by `fromJSON`, which vouches for its entry.
const Entry &entryOf(const Choice &choice);

/// The value chosen for the entry; empty if there is none.
llvm::StringRef valueOf(const Recipe &choices, llvm::StringRef entry);

/// Likewise for a number; 0 if there is none.
unsigned numberOf(const Recipe &choices, llvm::StringRef entry);

/// The settings of all the choices that work by this means.
Settings settingsOf(const Recipe &choices, Effect::Means means);

/// Sets LLVM options for its own lifetime. Those that the user gave with -mllvm are left alone.
class ScopedOptions {
public:
  ScopedOptions() = default;
  ScopedOptions(const ScopedOptions &) = delete;
  ~ScopedOptions();

  llvm::Error set(const Settings &options);
  /// Leaves them set, for the code generator, which outlives the plugin's passes.
  void keep() { changed.clear(); }

private:
  std::vector<llvm::cl::Option *> changed;
};

} // namespace ct
