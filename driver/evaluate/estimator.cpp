#include "driver/evaluate/estimator.h"

#include "driver/replay/compile.h"
#include "support/interrupt.h"
#include "support/parallel.h"

#include <llvm/Support/FileUtilities.h>

namespace ct {

namespace {

/// A merged candidate is estimated by its units' recipes alone.
std::vector<CompileJob> allJobsOf(const Candidate &candidate) {
  std::vector<CompileJob> jobs;
  for (const auto &[hot, recipe] : candidate.recipes.entries())
    jobs.push_back({hot, recipe});
  return jobs;
}

} // namespace

llvm::Error Estimator::mark(const CompileJob &job) {
  if (marked.contains(job.unit))
    return llvm::Error::success();
  const Path file = scratch / ("marked-" + std::to_string(marked.size()) + ".bc");
  CT_TRY(origins, markOrigins(program.parsedOf(job.unit).bitcode,
                              program.code.units[job.unit].profile.counts, file));
  marked[job.unit] = {file, std::move(origins)};
  return llvm::Error::success();
}

llvm::Expected<CodeFeatures> Estimator::describe(const CompileJob &job, const Path &file,
                                                 Deadline deadline) const {
  const llvm::FileRemover remover(file.string());
  const Marked &input = marked.at(job.unit);
  Command command = bitcodeCommand(program.unitOf(job.unit), input.bitcode, file);
  // Blocks' names tell Polly's loops from those that it replaces.
  llvm::append_values(command.arguments, "-emit-llvm", "-fno-discard-value-names");
  const Limits limits{.seconds = std::min(compileLimitOf(program, job.unit), timeUntil(deadline))};
  CT_TRY(applied, compileWithRecipes(command, input.bitcode,
                                     {{bindRecipe(program.code, job.unit, job.recipe)}}, limits));
  if (!applied)
    return fail("the marked code has another digest");
  return describeCode(file, input.origins);
}

llvm::Expected<std::vector<std::optional<CodeFeatures>>>
Estimator::estimate(const std::vector<Candidate> &candidates, Deadline deadline) {
  std::vector<CompileJob> pending;
  for (const Candidate &candidate : candidates)
    for (const CompileJob &job : allJobsOf(candidate))
      if (estimates.try_emplace(job).second && !llvm::errorToBool(mark(job)))
        pending.push_back(job);
  CT_CHECK(runJobs(pending.size(), [&](size_t index) -> llvm::Error {
    const CompileJob &job = pending[index];
    if (currentTime() < deadline && !interrupted())
      estimates.at(job) = llvm::expectedToOptional(
          describe(job, scratch / ("estimate-" + std::to_string(index) + ".bc"), deadline));
    return interrupted() ? fail("interrupted") : llvm::Error::success();
  }));

  std::vector<std::optional<CodeFeatures>> results;
  for (const Candidate &candidate : candidates) {
    std::optional<CodeFeatures> &sum = results.emplace_back(std::in_place);
    for (const CompileJob &job : allJobsOf(candidate)) {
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
