#pragma once

#include "passes/profile/events.h"
#include "passes/recipe/recipe.h"

namespace ct {

/// Costs are executed operations weighted by their usual latency, without the stack traffic that
/// any optimised build removes: an estimate of time in the optimised program.
struct LoopProfile {
  int index = 0;        ///< Into `sourceLoops`.
  int height = 1;       ///< 1 for an innermost loop, 2 for one around it, and so on.
  double cost = 0;      ///< With inner loops and absorbed callees.
  double meanTrips = 0; ///< Iterations for each entry.
};

/// A function that does real work. Light callees that the inliner will take, such as accessors,
/// are absorbed: their cost counts for their callers.
struct FunctionProfile {
  std::string name;
  double cost = 0;
  double calls = 0;        ///< How often it was entered.
  double callsMade = 0;    ///< Executed calls to functions that it has not absorbed.
  double hardBranches = 0; ///< Executed branches that went the less usual way, loop exits aside.
  std::vector<LoopProfile> loops; ///< Those that ran.
};

struct UnitProfile {
  std::string digest;
  Counts counts;
  Values values;
  std::vector<FunctionProfile> functions; ///< Costliest first.
  /// Software counters by name. They add up over units; `TOT_INS` is always there.
  Events counters;

  double cost() const;
};

/// Reads the front end's bitcode and writes a copy that counts blocks and branches into
/// `countsPath`, through the runtime. With `simulate` it also feeds the runtime's simulation.
llvm::Error instrumentUnit(const std::string &bitcodePath, const std::string &outputPath,
                           const std::string &countsPath, bool simulate);

/// Explains the counts by the same, uninstrumented bitcode. A missing counts file means that the
/// unit never ran, and gives a profile without functions or digest.
llvm::Expected<UnitProfile> readUnitProfile(const std::string &bitcodePath,
                                            const std::string &countsPath);

} // namespace ct
