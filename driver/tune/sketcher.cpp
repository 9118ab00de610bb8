#include "driver/tune/sketcher.h"

#include "driver/replay/compile.h"
#include "driver/support/interrupt.h"
#include "driver/support/parallel.h"

#include <llvm/Support/FileUtilities.h>

namespace ct {

llvm::Error Sketcher::mark(const Part &part) {
  if (marked.contains({part.isGroup, part.index}))
    return llvm::Error::success();
  Plan counted(subject.code.units.size());
  std::ranges::fill(counted.recipes, Recipe{{entries::profile, "on"}});
  const Path file = scratch / ("marked-" + std::to_string(marked.size()) + ".bc");
  CT_TRY(origins,
         markOrigins(subject.bitcodeOf(part), subject.offerOf(part, counted).counts, file));
  marked[{part.isGroup, part.index}] = {file, std::move(origins)};
  return llvm::Error::success();
}

llvm::Expected<CodeFeatures> Sketcher::describe(const Part &part, const Plan &plan,
                                                const Path &file, double deadline) const {
  const llvm::FileRemover remover(file.string());
  const Marked &input = marked.at({part.isGroup, part.index});
  Command command = bitcodeCommand(subject.unitOf(part), input.bitcode, file);
  // Blocks' names tell Polly's loops from those that it replaces.
  llvm::append_values(command.arguments, "-emit-llvm", "-fno-discard-value-names");
  const Limits limits{.seconds =
                          std::min(subject.compileLimit(part), deadline - monotonicSeconds())};
  CT_TRY(applied,
         compileWithOffers(command, input.bitcode, {{subject.offerOf(part, plan)}}, limits));
  if (!applied)
    return fail("the marked code has another digest");
  return describeCode(file, input.origins);
}

llvm::Expected<std::vector<std::optional<CodeFeatures>>>
Sketcher::sketch(const std::vector<Plan> &plans, double deadline) {
  std::vector<std::pair<Part, const Plan *>> jobs;
  for (const Plan &plan : plans)
    for (const Part &part : subject.partsOf(plan))
      if (sketches.try_emplace(part).second && !llvm::errorToBool(mark(part)))
        jobs.emplace_back(part, &plan);
  CT_CHECK(runJobs(jobs.size(), [&](size_t job) -> llvm::Error {
    const auto &[part, plan] = jobs[job];
    if (monotonicSeconds() < deadline && !interrupted())
      sketches.at(part) = llvm::expectedToOptional(
          describe(part, *plan, scratch / ("sketch-" + std::to_string(job) + ".bc"), deadline));
    return interrupted() ? fail("interrupted") : llvm::Error::success();
  }));

  std::vector<std::optional<CodeFeatures>> results;
  for (const Plan &plan : plans) {
    std::optional<CodeFeatures> &sum = results.emplace_back(std::in_place);
    for (const Part &part : subject.partsOf(plan)) {
      if (!sketches.at(part)) {
        sum.reset();
        break;
      }
      for (const auto &[name, value] : *sketches.at(part))
        (*sum)[name] += value;
    }
  }
  if (monotonicSeconds() > deadline)
    std::erase_if(sketches, [](const auto &entry) { return !entry.second; });
  return results;
}

} // namespace ct
