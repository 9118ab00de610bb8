#pragma once

#include "driver/tune/offers.h"

namespace ct {

/// One compile: a hot unit or a merge group, with a recipe.
struct Part {
  bool isGroup;
  size_t index;
  Recipe recipe;
  auto operator<=>(const Part &) const = default;
};

/// The user's program as the stages before the search found it.
struct Subject {
  Project project;
  ProgramProfile profile;
  HotCode code;
  Baseline baseline;
  std::vector<MergeGroup> groups;
  std::string cpu; ///< That its candidates are timed on.

  /// The compiles that make all of a plan's hot code.
  std::vector<Part> partsOf(const Plan &plan) const;
  /// Those of them whose object is not the baseline's.
  std::vector<Part> changedPartsOf(const Plan &plan) const;

  /// The unit whose flags the part is compiled with.
  const Unit &unitOf(const Part &part) const;
  Offer offerOf(const Part &part, const Plan &plan) const;

  /// The part as the front end left it.
  const Path &bitcodeOf(const Part &part) const;
  /// Whether a unit's trials save enough by starting from that bitcode to pay for compiling the
  /// winner from its source as well.
  bool isSlowToParse(const Part &part) const;

  /// How long it took in the user's build.
  double plainSeconds(const Part &part) const;
  /// Users will wait for the winner's compile in every build.
  double compileLimit(const Part &part) const { return 4 * plainSeconds(part) + 3; }
};

} // namespace ct
