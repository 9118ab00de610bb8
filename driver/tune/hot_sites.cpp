#include "driver/tune/hot_sites.h"

#include "driver/replay/compile.h"
#include "driver/support/parallel.h"
#include "passes/ir/lines.h"

namespace ct {
namespace {

llvm::Expected<std::map<std::string, SourceLines>> linesOf(const Unit &unit, double deadline) {
  CT_TRY(folder, TemporaryDirectory::create());
  const Path bitcode = folder.path() / "lines.bc";
  Command command = frontEndCommand(unit, bitcode);
  llvm::append_values(command.arguments, "-gline-tables-only", "-gno-split-dwarf");
  CT_CHECK(runToSuccess(command, {.seconds = deadline - monotonicSeconds()}));
  return readSourceLines(bitcode);
}

std::vector<Explanation::Function> sitesOf(const Subject &subject, const HotUnit &hot,
                                           const Recipe &recipe, double deadline) {
  auto lines = llvm::expectedToOptional(linesOf(subject.project.units[hot.unit], deadline))
                   .value_or(std::map<std::string, SourceLines>());
  std::vector<Explanation::Function> sites;
  for (const FunctionProfile &function : hot.profile.functions) {
    const double share = function.cost / subject.code.totalCost;
    if (share < 0.01 && !std::ranges::count(recipe, function.name, &Choice::function))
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

std::vector<std::vector<Explanation::Function>> hotSitesOf(const Subject &subject, const Plan &plan,
                                                           double deadline) {
  std::vector<std::vector<Explanation::Function>> sites(plan.recipes.size());
  llvm::cantFail(runJobs(sites.size(), [&](size_t hot) {
    if (plan.merged || !plan.recipes[hot].empty())
      sites[hot] = sitesOf(subject, subject.code.units[hot], plan.recipes[hot], deadline);
    return llvm::Error::success();
  }));
  return sites;
}

} // namespace ct
