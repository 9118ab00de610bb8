#include "driver/evaluate/builder.h"

#include "driver/replay/compile.h"
#include "driver/replay/merged_objects.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace ct {

Path Builder::newName() {
  return scratch / std::to_string(files++);
}

Seconds Builder::compileSeconds(const Candidate &candidate) const {
  std::vector<CompileJob> jobs = changedJobsOf(program, candidate);
  if (jobs.empty())
    jobs.push_back({hottestUnit});
  Seconds seconds{};
  for (const CompileJob &job : jobs)
    seconds +=
        objects.contains(job) ? objects.at(job).seconds : JobInput(program, job).plainSeconds;
  return seconds;
}

void Builder::keepMergedObjects(const Candidate &candidate) const {
  for (const CompileJob &job : changedJobsOf(program, candidate))
    if (const JobInput input(program, job); job.isGroup() && objects.contains(job))
      MergedCompile(input.unit, input.bitcode, bindRecipe(program, job, candidate))
          .keep(objects.at(job).file);
}

llvm::Error Builder::compile(const CompileJob &job, const Candidate &candidate, Deadline deadline,
                             Product &product) const {
  const JobInput input(program, job);
  const Unit &unit = input.unit;
  const Request request{.boundRecipes = {bindRecipe(program, job, candidate)},
                        .pretendOldCpu = mode == OldCpu};
  // A second build has been seen to end.
  const Instant start = currentTime();
  const Seconds allowed = (mode == Trial ? 1 : 3) * input.compileLimit();
  const Limits limits{.seconds = std::min(allowed, deadline - start)};
  const Path &bitcode = input.bitcode;
  llvm::Expected<bool> applied =
      job.isGroup() || (mode == Trial && input.isSlowToParse)
          ? compileWithRecipes(bitcodeCommand(unit, bitcode, product.file), bitcode, request,
                               limits)
          : compileWithRecipes(compileCommand(unit, product.file), unit.argument.values.front(),
                               request, limits);
  product.seconds = currentTime() - start;
  if (!applied) {
    product.failure = unit.source.filename().string() + ": " + llvm::toString(applied.takeError());
    return llvm::Error::success();
  }
  if (!*applied)
    return fail("the code of {} is no longer what was profiled: it was edited, or it uses "
                "__TIME__; tune again, or leave it out with --exclude",
                unit.source.string());
  CT_TRY(content, readFile(product.file));
  product.hash = hashText(content);
  return llvm::Error::success();
}

llvm::Error Builder::compileAll(const std::vector<Candidate> &candidates, Deadline deadline) {
  std::vector<std::pair<CompileJob, const Candidate *>> pending;
  for (const Candidate &candidate : candidates)
    for (const CompileJob &job : changedJobsOf(program, candidate))
      if (objects.try_emplace(job, Product{newName().concat(".o")}).second)
        pending.emplace_back(job, &candidate);
  std::ranges::stable_sort(pending, std::greater(), [&](const auto &entry) {
    return JobInput(program, entry.first).plainSeconds;
  });
  return runJobs(pending.size(), [&](size_t index) {
    return compile(pending[index].first, *pending[index].second, deadline,
                   objects.at(pending[index].first));
  });
}

/// Returns the key of the link too, which is empty if the image is the baseline's.
std::pair<std::string, LinkChanges> Builder::changesFor(ImageId image,
                                                        const Candidate &candidate) const {
  const std::vector<UnitId> units = program.project.images[image].units();
  LinkChanges changes{program.baseline.objects};
  std::string key;
  for (const CompileJob &job : changedJobsOf(program, candidate)) {
    const Product &object = objects.at(job);
    const std::vector<HotUnitId> members = JobInput(program, job).members;
    if (!std::ranges::contains(units, program.code.units[members.front()].unit))
      continue;
    if (job.isGroup())
      changes.merged = object.file;
    for (const HotUnitId member : members)
      changes.objects[program.code.units[member].unit] = job.isGroup() ? "" : object.file;
    key += std::format("{} {} {} {};", numberOf(image), job.isGroup(), numberOf(members.front()),
                       object.hash);
  }
  return {key, changes};
}

llvm::Error Builder::linkAll(const std::vector<Candidate> &candidates, Deadline deadline) {
  std::vector<std::tuple<ImageId, LinkChanges, Product *>> pending;
  for (const Candidate &candidate : candidates) {
    if (llvm::any_of(changedJobsOf(program, candidate),
                     [&](const CompileJob &job) { return objects.at(job).hash.empty(); }))
      continue;
    for (const ImageId image : program.project.images.ids()) {
      auto [key, changes] = changesFor(image, candidate);
      // A released image is linked again.
      if (!key.empty() && !isFile(images[key].file) &&
          llvm::none_of(pending,
                        [&](const auto &link) { return std::get<2>(link) == &images[key]; })) {
        images[key] = {newName()};
        pending.emplace_back(image, std::move(changes), &images[key]);
      }
    }
  }
  return runJobs(pending.size(), [&](size_t index) {
    const auto &[image, changes, product] = pending[index];
    product->failure = llvm::toString(relink(program.project.images[image], changes, product->file,
                                             {.seconds = timeUntil(deadline)})
                                          .moveInto(product->file));
    return llvm::Error::success();
  });
}

Builder::Result Builder::resultOf(const Candidate &candidate) const {
  for (const CompileJob &job : changedJobsOf(program, candidate))
    if (!objects.at(job).failure.empty())
      return Refusal{Refusal::BuildFailed, objects.at(job).failure};
  Substitutions substitutions = program.baseline.files;
  for (const auto &[index, image] : program.project.images.entries())
    if (const std::string key = changesFor(index, candidate).first; !key.empty()) {
      if (!images.at(key).failure.empty())
        return Refusal{Refusal::BuildFailed, images.at(key).failure};
      substitutions[image.file] = images.at(key).file;
    }
  return substitutions;
}

llvm::Expected<std::vector<Builder::Result>>
Builder::build(const std::vector<Candidate> &candidates, Deadline deadline) {
  CT_CHECK(compileAll(candidates, deadline));
  CT_CHECK(linkAll(candidates, deadline));
  if (interrupted())
    return fail("interrupted");
  std::vector<Result> results;
  results.reserve(candidates.size());
  for (const Candidate &candidate : candidates)
    results.push_back(resultOf(candidate));
  // What the deadline cut short may be needed later, with more time.
  if (currentTime() > deadline)
    std::erase_if(objects, [](const auto &entry) { return entry.second.hash.empty(); });
  return results;
}

} // namespace ct
