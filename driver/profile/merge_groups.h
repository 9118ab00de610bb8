#pragma once

#include "driver/profile/hot_code.h"
#include "driver/profile/profiling.h"

namespace ct {

enum class GroupId : size_t {};

/// The hot units of one image that a merged candidate optimises together.
struct MergeGroup {
  ImageId image{};
  std::vector<HotUnitId> members; ///< In link order.
  /// Otherwise it is one small unit, whose variables can stay in registers if the link shows that
  /// nothing else uses them.
  bool isLikelyToGain = true;
};

/// A group for each image that has hot units of its own.
llvm::Expected<IdVector<GroupId, MergeGroup>>
findMergeGroups(const Project &project, const ProgramProfile &profile, const HotCode &code);

} // namespace ct
