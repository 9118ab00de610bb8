// A static estimate tells what a recipe makes of a unit without running it. The front end's code is
// marked, optimised with the recipe but not turned into machine code, and then measured.
//
// The marks are debug locations, with a line of its own for each instruction. Passes carry them
// along without acting on them, where branch weights would change what the passes do.
#pragma once

#include "passes/recipe/recipe.h"

namespace ct {

/// Sums by name, which add up over units.
using CodeFeatures = std::map<std::string, double>;

/// The names that start so are ours. The others are those of Dubach et al.: a class (`size`,
/// `executed`, `cycles`, `distinct`), a category and an operation.
inline constexpr llvm::StringLiteral cpuFeaturePrefix = "cpu.";
/// An estimate of the code's time, and the one feature that says much by itself.
inline constexpr const char *estimatedCycles = "cpu.cycles";

/// What the one profile run says of the marked code.
struct Origins {
  struct Instruction {
    double perCall = 0; ///< Its runs for each entry to its function.
    double trips = 0;   ///< Iterations for each entry to its loop; 0 outside any.
    unsigned opcode = 0;
  };
  struct Function {
    double entries = 0;
    double fromOutside = 0; ///< Those that no direct call in the unit explains.
  };

  std::vector<Instruction> lines = {{}}; ///< LLVM uses line 0 for code of no one origin.
  std::map<std::string, Function> functions;
};

/// Writes a marked copy of the front end's bitcode. Its digest is the original's.
llvm::Expected<Origins> markOrigins(const std::string &bitcodePath, const Counts &counts,
                                    const std::string &outputPath);

/// Measures what the optimiser made of marked bitcode.
llvm::Expected<CodeFeatures> describeCode(const std::string &optimisedPath, const Origins &origins);

} // namespace ct
