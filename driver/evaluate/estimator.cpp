#include "driver/evaluate/estimator.h"

#include "driver/replay/compile.h"
#include "support/interrupt.h"
#include "support/parallel.h"

#include <llvm/Support/FileUtilities.h>

namespace ct {

llvm::Error Estimator::mark(const CompileJob &job) {
  if (marked.contains(job.code))
    return llvm::Error::success();
  Candidate counted(program.code.units.size());
  std::ranges::fill(counted.recipes, Recipe{{entries::profile, "on"}});
  const Path file = scratch / ("marked-" + std::to_string(marked.size()) + ".bc");
  CT_TRY(origins, markOrigins(JobInput(program, job).bitcode,
                              bindRecipe(program, job, counted).counts, file));
  marked[job.code] = {file, std::move(origins)};
  return llvm::Error::success();
}

llvm::Expected<CodeFeatures> Estimator::describe(const CompileJob &job, const Candidate &candidate,
                                                 const Path &file, Deadline deadline) const {
  const llvm::FileRemover remover(file.string());
  const Marked &input = marked.at(job.code);
  Command command = bitcodeCommand(JobInput(program, job).unit, input.bitcode, file);
  // Blocks' names tell Polly's loops from those that it replaces.
  llvm::append_values(command.arguments, "-emit-llvm", "-fno-discard-value-names");
  const Limits limits{.seconds =
                          std::min(JobInput(program, job).compileLimit(), timeUntil(deadline))};
  CT_TRY(applied, compileWithRecipes(command, input.bitcode,
                                     {{bindRecipe(program, job, candidate)}}, limits));
  if (!applied)
    return fail("the marked code has another digest");
  return describeCode(file, input.origins);
}

llvm::Expected<std::vector<std::optional<CodeFeatures>>>
Estimator::estimate(const std::vector<Candidate> &candidates, Deadline deadline) {
  std::vector<std::pair<CompileJob, const Candidate *>> pending;
  for (const Candidate &candidate : candidates)
    for (const CompileJob &job : jobsOf(program, candidate))
      if (estimates.try_emplace(job).second && !llvm::errorToBool(mark(job)))
        pending.emplace_back(job, &candidate);
  CT_CHECK(runJobs(pending.size(), [&](size_t index) -> llvm::Error {
    const auto &[job, candidate] = pending[index];
    if (currentTime() < deadline && !interrupted())
      estimates.at(job) = llvm::expectedToOptional(describe(
          job, *candidate, scratch / ("estimate-" + std::to_string(index) + ".bc"), deadline));
    return interrupted() ? fail("interrupted") : llvm::Error::success();
  }));

  std::vector<std::optional<CodeFeatures>> results;
  for (const Candidate &candidate : candidates) {
    std::optional<CodeFeatures> &sum = results.emplace_back(std::in_place);
    for (const CompileJob &job : jobsOf(program, candidate)) {
      if (!estimates.at(job)) {
        sum.reset();
        break;
      }
      for (const auto &[name, value] : *estimates.at(job))
        (*sum)[name] += value;
    }
  }
  if (currentTime() > deadline)
    std::erase_if(estimates, [](const auto &entry) { return !entry.second; });
  return results;
}

} // namespace ct
