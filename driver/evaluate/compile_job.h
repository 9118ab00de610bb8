#pragma once

#include "driver/evaluate/candidate.h"
#include "driver/profile/program.h"

namespace ct {

/// A module of a group's thin link.
struct ModuleId {
  GroupId group{};
  size_t index = 0;

  auto operator<=>(const ModuleId &) const = default;
};

/// One compile of a candidate: a hot unit or a merged module of it, with a recipe.
struct CompileJob {
  HotUnitId unit{};
  Recipe recipe;
  std::optional<ModuleId> module;

  auto operator<=>(const CompileJob &) const = default;
};

/// The compiles of the units that the candidate changes and does not merge.
std::vector<CompileJob> unitJobsOf(const ProfiledProgram &program, const Candidate &candidate);

/// Of the unit's compile in the user's build.
Seconds plainSecondsOf(const ProfiledProgram &program, HotUnitId unit);
/// Users will wait for the winner's compile in every build.
Seconds compileLimitOf(const ProfiledProgram &program, HotUnitId unit);
/// Whether trials save enough by starting from the bitcode to pay for compiling the winner from its
/// source as well.
bool isSlowToParse(const ProfiledProgram &program, HotUnitId unit);

/// What the plugin is given, in a trial and in the cache alike. A unit that is merged needs all of
/// its profile, whatever its own recipe.
BoundRecipe bindRecipe(const HotCode &code, HotUnitId unit, const Recipe &recipe,
                       bool isMerged = false);

/// For a compile in which the plugin did not find the code that was profiled.
llvm::Error codeChanged(const Unit &unit);

} // namespace ct
