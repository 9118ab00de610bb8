#pragma once

#include "driver/tune/baseline.h"
#include "passes/ir/merge.h"

namespace ct {

/// The hot units of one image that a merged plan compiles as one. A unit by itself is a group if
/// that hides some of its variables from the rest, which lets them stay in registers.
struct MergeGroup {
  size_t image = 0;
  std::vector<size_t> members; ///< Indices into HotCode::units, in link order.
  Path bitcode;
  MergedCode code;
};

/// A group for each image that has two or more hot units of its own with equal flags.
std::vector<MergeGroup> findMergeGroups(const Project &project, const ProgramProfile &profile,
                                        const HotCode &code, const Baseline &baseline,
                                        const Path &scratch);

/// What the plugin is given for a unit, in a trial and in the cache alike.
Offer offerFor(const HotUnit &unit, const Recipe &recipe);

/// Likewise for merged units. Where their options disagree, the hottest unit's win.
Offer offerFor(const MergeGroup &group, const HotCode &code, const Plan &plan);

} // namespace ct
