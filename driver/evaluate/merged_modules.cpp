#include "driver/evaluate/merged_modules.h"

#include "driver/replay/compile.h"
#include "support/parallel.h"

namespace ct {

llvm::Error MergedModules::preLink(Deadline deadline) {
  std::vector<HotUnitId> members;
  for (const MergeGroup &group : program.groups)
    members.append_range(group.members);
  std::ranges::stable_sort(members, std::greater(),
                           [&](HotUnitId hot) { return plainSecondsOf(program, hot); });
  std::vector<std::string> failures(members.size());
  CT_CHECK(runJobs(members.size(), [&](size_t job) -> llvm::Error {
    const Unit &unit = program.unitOf(members[job]);
    const Path file = bitcodeOf(members[job]);
    const BoundRecipe bound = bindRecipe(program.code, members[job], {}, /*isMerged=*/true);
    llvm::Expected<bool> applied = compileWithRecipes(
        compileCommand(unit, Path(file).replace_extension(".empty")), unit.argument.values.front(),
        {.boundRecipes = {bound},
         .preLinkPaths = {{bound.digest, file}},
         .stage = Request::PreLinkOnly},
        {.seconds = timeUntil(deadline)});
    if (!applied)
      failures[job] = unit.source.filename().string() + ": " + llvm::toString(applied.takeError());
    return !applied || *applied ? llvm::Error::success() : codeChanged(unit);
  }));
  problem = std::ranges::max(failures);
  return llvm::Error::success();
}

llvm::Expected<ThinLink> MergedModules::link(GroupId group, Deadline deadline) const {
  const Image &image = program.imageOf(program.groups[group]);
  const Limits limits{.seconds = timeUntil(deadline)};
  std::map<UnitId, Path> bitcode;
  for (const HotUnitId hot : program.groups[group].members)
    bitcode[program.code.units[hot].unit] = bitcodeOf(hot);
  CT_TRY(taken, membersTakenBy(image, program.baseline.objects, scratch, limits));
  return ThinLink::run(image, bitcode, program.baseline.objects, taken,
                       scratch / ("thin-" + numberOf(group)), limits);
}

llvm::Error MergedModules::prepare(Deadline deadline) {
  if (isReady() || !problem.empty() || program.groups.empty())
    return llvm::Error::success();
  CT_CHECK(preLink(deadline));
  for (const GroupId group : program.groups.ids())
    if (problem.empty())
      problem = llvm::toString(link(group, deadline).moveInto(links.emplace_back()));
  if (!problem.empty())
    links.clear();
  return llvm::Error::success();
}

std::vector<CompileJob> MergedModules::jobsOf(const Candidate &candidate) const {
  std::vector<CompileJob> jobs;
  if (!candidate.merged)
    return jobs;
  for (const auto &[group, link] : links.entries()) {
    std::map<UnitId, Recipe> recipes;
    for (const HotUnitId hot : program.groups[group].members)
      recipes[program.code.units[hot].unit] = candidate.recipes[hot];
    for (const auto &[index, module] : llvm::enumerate(link.modules))
      jobs.push_back({*program.code.find(module.unit),
                      recipeFor(module, program.imageOf(program.groups[group]), recipes),
                      ModuleId{group, index}});
  }
  return jobs;
}

ModuleCompile MergedModules::compileOf(const CompileJob &job) const {
  const auto [group, index] = *job.module;
  return {program.imageOf(program.groups[group]).record,
          program.unitOf(job.unit).call.backEndFlags(), links[group].modules[index].bitcode,
          job.recipe};
}

double MergedModules::shareOf(const CompileJob &job) const {
  const std::vector<LinkedModule> &modules = links[job.module->group].modules;
  const LinkedModule &own = modules[job.module->index];
  double whole = 1;
  for (const LinkedModule &module : modules)
    whole += module.unit == own.unit ? module.instructions : 0;
  return own.instructions / whole;
}

} // namespace ct
