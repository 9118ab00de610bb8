#include "driver/profile/merge_groups.h"

#include "driver/replay/merge.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

std::vector<HotUnitId> membersOf(const Image &image, const Project &project, const HotCode &code) {
  const std::vector<UnitId> order = image.units();
  const auto belongs = [&](const HotUnit &hot) {
    return llvm::is_contained(order, hot.unit) && canMerge(project.units[hot.unit]) &&
           hot.rounding != Rounding::Fragile &&
           llvm::count_if(project.images, [&](const Image &other) {
             return llvm::is_contained(other.units(), hot.unit);
           }) == 1;
  };
  const auto hottest = llvm::find_if(code.units, belongs);
  std::vector<HotUnitId> members;
  for (const UnitId unit : order)
    if (const std::optional<HotUnitId> hot = code.find(unit);
        hot && belongs(code.units[*hot]) &&
        project.units[unit].call.flagsDigest() == project.units[hottest->unit].call.flagsDigest())
      members.push_back(*hot);
  return members;
}

} // namespace

IdVector<GroupId, MergeGroup> findMergeGroups(const Project &project, const ProgramProfile &profile,
                                              const HotCode &code, const Baseline &baseline,
                                              const Path &scratch) {
  IdVector<GroupId, MergeGroup> groups;
  for (const auto &[index, image] : project.images.entries()) {
    MergeGroup group{index, membersOf(image, project, code),
                     scratch / ("merged-" + numberOf(index) + ".bc")};
    std::map<UnitId, Path> bitcode;
    for (const HotUnitId member : group.members)
      bitcode[code.units[member].unit] = profile.parsed[code.units[member].unit].bitcode;
    // Units that cannot be joined, as when their module flags clash, are tuned one by one.
    if (!bitcode.empty() &&
        !llvm::errorToBool(mergeUnits(image, bitcode, baseline.objects,
                                      baseline.files.at(image.file), group.bitcode)
                               .moveInto(group.code)) &&
        (bitcode.size() > 1 || group.code.hidesVariables))
      groups.push_back(std::move(group));
  }
  return groups;
}

} // namespace ct
