#pragma once

#include "driver/replay/project.h"
#include "passes/recipe/request.h"

namespace ct {

/// The unit's recorded compile, of its source alone and with no side files.
Command compileCommand(const Unit &unit, const Path &output);

/// Likewise, but it stops after the front end and gives bitcode.
Command frontEndCommand(const Unit &unit, const Path &output);

/// Compiles bitcode under the unit's flags.
Command bitcodeCommand(const Unit &unit, const Path &bitcode, const Path &output);

/// Runs clang or the wrapper. Anything but success is an error, which says how it ended.
llvm::Error runToSuccess(Command command, const Limits &limits);

/// Compiles with the plugin, unless there is no recipe. Returns whether one was applied.
/// `source` is the input as the command names it.
llvm::Expected<bool> compileWithRecipes(const Command &command, const std::string &source,
                                        Request request, const Limits &limits);

/// With the unit's cached recipe if one applies and compiles, and otherwise plain. Returns which.
llvm::Expected<bool> compileAsTheBuildWould(const Unit &unit, const Path &output,
                                            const Limits &limits);

/// Runs only the front end. Returns the files that it read, the system's headers aside.
llvm::Expected<std::vector<Path>> emitBitcode(const Unit &unit, const Path &output,
                                              const Limits &limits);

/// The prerequisites in a Makefile rule that clang wrote.
Arguments parseDepfile(llvm::StringRef text);

} // namespace ct
