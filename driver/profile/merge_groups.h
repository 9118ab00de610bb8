#pragma once

#include "driver/profile/baseline.h"
#include "passes/ir/merge.h"

namespace ct {

enum class GroupId : size_t {};

/// The hot units of one image that a merged candidate compiles as one. A unit by itself is a group
/// if that hides some of its variables from the rest, which lets them stay in registers.
struct MergeGroup {
  ImageId image{};
  std::vector<HotUnitId> members; ///< In link order.
  Path bitcode;
  MergedCode code;
};

/// A group for each image that has hot units of its own with equal flags.
IdVector<GroupId, MergeGroup> findMergeGroups(const Project &project, const ProgramProfile &profile,
                                              const HotCode &code, const Baseline &baseline,
                                              const Path &scratch);

} // namespace ct
