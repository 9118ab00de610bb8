#include "driver/results/hot_sites.h"

#include "driver/replay/compile.h"
#include "driver/results/nest_notes.h"
#include "passes/ir/lines.h"
#include "support/parallel.h"

namespace ct {
namespace {

llvm::Expected<std::map<std::string, SourceLines>> linesOf(const Unit &unit, Deadline deadline) {
  CT_TRY(folder, TemporaryDirectory::create());
  const Path bitcode = folder.path() / "lines.bc";
  Command command = frontEndCommand(unit, bitcode);
  llvm::append_values(command.arguments, "-gline-tables-only", "-gno-split-dwarf");
  CT_CHECK(runToSuccess(command, {.seconds = timeUntil(deadline)}));
  return readSourceLines(bitcode);
}

std::vector<Explanation::Function> sitesOf(const ProfiledProgram &program, const HotUnit &hot,
                                           const Recipe &recipe, Deadline deadline) {
  auto lines = llvm::expectedToOptional(linesOf(program.project.units[hot.unit], deadline))
                   .value_or(std::map<std::string, SourceLines>());
  std::vector<Explanation::Function> sites;
  for (const FunctionProfile &function : hot.profile.functions) {
    const double share = function.cost / program.code.totalCost;
    if (share < 0.01 && !std::ranges::contains(recipe, function.name, &Choice::function))
      continue;
    const SourceLines &place = lines[function.name];
    // Only the file's name, since a header's path is this machine's.
    Explanation::Function &site = sites.emplace_back(function.name, "", Path(place.file).filename(),
                                                     place.line, std::round(share * 1024) / 1024);
    for (const LoopProfile &loop : function.loops)
      if (loop.cost >= 0.05 * function.cost || llvm::any_of(recipe, [&](const Choice &choice) {
            return choice.function == function.name && choice.loop == loop.index;
          }))
        site.loops.push_back({loop.index,
                              loop.index < std::ssize(place.loops) ? place.loops[loop.index] : 0,
                              loop.height});
  }
  return sites;
}

} // namespace

HotSites hotSitesOf(const ProfiledProgram &program, const Candidate &candidate, Deadline deadline,
                    bool withPlainNests) {
  HotSites sites(candidate.recipes.size());
  llvm::cantFail(runJobs(sites.size(), [&](size_t job) {
    const HotUnitId hot{job};
    const Recipe &recipe = candidate.recipes[hot];
    if (candidate.merged || !recipe.empty() ||
        (withPlainNests && secondsToNoteNests(program, hot) > 0s)) {
      sites[hot] = sitesOf(program, program.code.units[hot], recipe, deadline);
      addNestNotes(sites[hot], program, hot, recipe, deadline);
    }
    return llvm::Error::success();
  }));
  return sites;
}

} // namespace ct
