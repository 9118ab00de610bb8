#include "driver/profile/merge_groups.h"

#include "passes/ir/frontend.h"
#include "passes/ir/imports.h"
#include "passes/ir/parts.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>

namespace ct {
namespace {

struct Traits {
  bool canMerge = false, isLarge = false, sharesVariables = false;
};

llvm::Expected<Traits> traitsOf(const HotUnit &hot, const Project &project, const Path &bitcode) {
  const auto holdsIt = [&](const Image &image) {
    return llvm::is_contained(image.units(), hot.unit);
  };
  if (!project.units[hot.unit].call.canMerge() || hot.rounding == Rounding::Fragile ||
      llvm::count_if(project.images, holdsIt) != 1)
    return Traits();
  llvm::LLVMContext context;
  CT_TRY(module, readBitcode(bitcode, context));
  return Traits{!assemblyReadsFiles(*module), isLarge(*module),
                llvm::any_of(module->globals(), [](const llvm::GlobalVariable &variable) {
                  return !variable.isDeclaration() && !variable.isConstant() &&
                         (variable.hasExternalLinkage() || variable.hasCommonLinkage());
                })};
}

} // namespace

llvm::Expected<IdVector<GroupId, MergeGroup>>
findMergeGroups(const Project &project, const ProgramProfile &profile, const HotCode &code) {
  IdVector<HotUnitId, Traits> traits(code.units.size());
  CT_CHECK(runJobs(traits.size(), [&](size_t job) {
    const HotUnit &hot = code.units[HotUnitId{job}];
    return traitsOf(hot, project, profile.parsed[hot.unit].bitcode)
        .moveInto(traits[HotUnitId{job}]);
  }));
  IdVector<GroupId, MergeGroup> groups;
  for (const auto &[index, image] : project.images.entries()) {
    MergeGroup group{index};
    for (const UnitId unit : image.units())
      if (const std::optional<HotUnitId> hot = code.find(unit); hot && traits[*hot].canMerge)
        group.members.push_back(*hot);
    if (group.members.empty())
      continue;
    const Traits &first = traits[group.members.front()];
    group.isLikelyToGain = group.members.size() > 1 || first.isLarge;
    if (group.isLikelyToGain || first.sharesVariables)
      groups.push_back(std::move(group));
  }
  return groups;
}

} // namespace ct
