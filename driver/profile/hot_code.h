#pragma once

#include "driver/profile/rounding.h"
#include "driver/replay/project.h"
#include "passes/profile/profile.h"

namespace ct {

enum class HotUnitId : size_t {};
inline constexpr HotUnitId hottestUnit{0};

/// A unit that is worth tuning.
struct HotUnit {
  UnitId unit{};
  double share = 0;
  UnitProfile profile;
  Rounding rounding = Rounding::Fixed;
  Outlines outlines;
};

/// What the search knows of a program.
struct HotCode {
  IdVector<HotUnitId, HotUnit> units; ///< Hottest first.
  double totalCost = 1;               ///< Of all the code that we compiled.
  bool canMerge = false;
  bool gainsByMerging = false; ///< See MergeGroup::isLikelyToGain.
  uint64_t hotCount = 0;       ///< See BoundRecipe::hotCount.

  /// Nothing for a unit that is not hot.
  std::optional<HotUnitId> find(UnitId unit) const;
};

/// The units among `tunable` that have 0.3% of the cost, and as many more as leave out less than
/// 1%.
llvm::Expected<HotCode> pickHotUnits(const Project &project,
                                     const IdVector<UnitId, UnitProfile> &profiles,
                                     const std::vector<UnitId> &tunable);

/// Adds those that ran and were tuned together with a hot one, or have joined it since, however
/// little they cost.
void addUnitsTunedAlong(HotCode &code, const Project &project,
                        const IdVector<UnitId, UnitProfile> &profiles,
                        const std::vector<UnitId> &tunable);

} // namespace ct
