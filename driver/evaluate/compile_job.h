#pragma once

#include "driver/evaluate/candidate.h"
#include "driver/profile/program.h"

#include <variant>

namespace ct {

/// One compile of a candidate: a hot unit or a group of merged ones, with a recipe.
struct CompileJob {
  using Code = std::variant<HotUnitId, GroupId>;
  Code code;
  Recipe recipe;

  bool isGroup() const { return std::holds_alternative<GroupId>(code); }
  auto operator<=>(const CompileJob &) const = default;
};

/// The compiles that make all of a candidate's hot code.
std::vector<CompileJob> jobsOf(const ProfiledProgram &program, const Candidate &candidate);
/// Those of them whose object is not the baseline's.
std::vector<CompileJob> changedJobsOf(const ProfiledProgram &program, const Candidate &candidate);

/// What a job compiles.
struct JobInput {
  JobInput(const ProfiledProgram &program, const CompileJob &job);

  std::vector<HotUnitId> members;
  const Unit &unit;       ///< Whose flags it is compiled with.
  const Path &bitcode;    ///< As the front end left it.
  Seconds plainSeconds{}; ///< In the user's build.
  /// Trials save enough by starting from the bitcode to pay for compiling the winner from its
  /// source as well.
  bool isSlowToParse = false;

  /// Users will wait for the winner's compile in every build.
  Seconds compileLimit() const { return 4 * plainSeconds + 3s; }
};

/// What the plugin is given, in a trial and in the cache alike. Where the options of merged units
/// disagree, the hottest unit's win.
BoundRecipe bindRecipe(const HotUnit &unit, const Recipe &recipe);
BoundRecipe bindRecipe(const MergeGroup &group, const HotCode &code, const Candidate &candidate);
BoundRecipe bindRecipe(const ProfiledProgram &program, const CompileJob &job,
                       const Candidate &candidate);

} // namespace ct
