#include "driver/evaluate/builder.h"

#include "driver/replay/compile.h"
#include "driver/replay/surface.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace ct {

Path Builder::newName() {
  return scratch / std::to_string(files++);
}

std::vector<CompileJob> Builder::jobsOf(const Candidate &candidate) const {
  std::vector<CompileJob> jobs = unitJobsOf(program, candidate);
  jobs.append_range(merged.jobsOf(candidate));
  return jobs;
}

Seconds Builder::secondsOf(const CompileJob &job) const {
  if (const auto built = objects.find(job); built != objects.end() && !built->second.hash.empty())
    return built->second.seconds;
  return plainSecondsOf(program, job.unit) * (job.module ? merged.shareOf(job) : 1);
}

Seconds Builder::compileSeconds(const Candidate &candidate) const {
  std::vector<CompileJob> jobs = jobsOf(candidate);
  if (jobs.empty())
    jobs.push_back({hottestUnit});
  Seconds sum{}, longest{};
  for (const CompileJob &job : jobs) {
    sum += secondsOf(job);
    longest = std::max(longest, secondsOf(job));
  }
  return std::max(longest, sum / llvm::parallel::getThreadCount());
}

void Builder::keepMergedObjects(const Candidate &candidate) const {
  for (const CompileJob &job : merged.jobsOf(candidate))
    if (objects.contains(job))
      merged.compileOf(job).keep(objects.at(job).file);
  pruneKeptObjects();
}

/// Returns whether the recipe was applied.
llvm::Expected<bool> Builder::runCompiler(const CompileJob &job, const Path &object,
                                          const Limits &limits) const {
  if (job.module) {
    CT_CHECK(merged.compileOf(job).run(object, limits, mode == OldCpu));
    return true;
  }
  const Unit &unit = program.unitOf(job.unit);
  const Request request{.boundRecipes = {bindRecipe(program.code, job.unit, job.recipe)},
                        .pretendOldCpu = mode == OldCpu};
  if (const Path &bitcode = program.parsedOf(job.unit).bitcode;
      mode == Trial && isSlowToParse(program, job.unit))
    return compileWithRecipes(bitcodeCommand(unit, bitcode, object), bitcode, request, limits);
  return compileWithRecipes(compileCommand(unit, object), unit.argument.values.front(), request,
                            limits);
}

llvm::Error Builder::compile(const CompileJob &job, Deadline deadline, Product &product) const {
  const Unit &unit = program.unitOf(job.unit);
  const Instant start = currentTime();
  // A second build has been seen to end, and a module may have imported more than its unit has.
  const Seconds allowed =
      (mode == Trial && !job.module ? 1 : 3) * compileLimitOf(program, job.unit);
  llvm::Expected<bool> applied =
      runCompiler(job, product.file, {.seconds = std::min(allowed, deadline - start)});
  product.seconds = currentTime() - start;
  if (!applied) {
    product.failure = unit.source.filename().string() + ": " + llvm::toString(applied.takeError());
    return llvm::Error::success();
  }
  if (!*applied)
    return codeChanged(unit);
  CT_TRY(content, readFile(product.file));
  product.hash = hashText(content);
  return llvm::Error::success();
}

llvm::Error Builder::compileAll(const std::vector<Candidate> &candidates, Deadline deadline) {
  if (llvm::any_of(candidates, std::mem_fn(&Candidate::merged)))
    CT_CHECK(merged.prepare(deadline));
  std::vector<CompileJob> pending;
  for (const Candidate &candidate : candidates)
    for (const CompileJob &job : jobsOf(candidate))
      if (objects.try_emplace(job, Product{newName().concat(".o")}).second)
        pending.push_back(job);
  std::ranges::stable_sort(pending, std::greater(),
                           [&](const CompileJob &job) { return secondsOf(job); });
  return runJobs(pending.size(), [&](size_t index) {
    return compile(pending[index], deadline, objects.at(pending[index]));
  });
}

std::vector<CompileJob> Builder::jobsIn(ImageId image, const Candidate &candidate) const {
  const std::vector<UnitId> units = program.project.images[image].units();
  std::vector<CompileJob> jobs = jobsOf(candidate);
  std::erase_if(jobs, [&](const CompileJob &job) {
    return !std::ranges::contains(units, program.code.units[job.unit].unit);
  });
  return jobs;
}

/// Empty if the image is the baseline's.
std::string Builder::keyOf(ImageId image, const Candidate &candidate) const {
  std::string key;
  for (const CompileJob &job : jobsIn(image, candidate))
    key += formatText("{} {} {} {};", numberOf(image), job.module.has_value(), numberOf(job.unit),
                      objects.at(job).hash);
  return key;
}

llvm::Expected<Path> Builder::link(ImageId id, const Candidate &candidate, const Path &folder,
                                   Deadline deadline) const {
  const Image &image = program.project.images[id];
  const Limits limits{.seconds = timeUntil(deadline)};
  LinkChanges changes{program.baseline.objects};
  std::map<GroupId, std::vector<Path>> modules;
  for (const CompileJob &job : jobsIn(id, candidate))
    if (job.module)
      modules[job.module->group].push_back(objects.at(job).file);
    else
      changes.objects[program.code.units[job.unit].unit] = objects.at(job).file;
  CT_TRY(joined, TemporaryDirectory::create(scratch));
  for (const auto &[group, files] : modules)
    CT_CHECK(merged.linkOf(group).addTo(changes, files, joined.path(), limits));
  CT_TRY(file, relink(image, changes, folder, limits));
  CT_CHECK(requireSameSurface(program.baseline.files.at(image.file), file));
  return file;
}

llvm::Error Builder::linkAll(const std::vector<Candidate> &candidates, Deadline deadline) {
  std::vector<std::tuple<ImageId, const Candidate *, Product *>> pending;
  for (const Candidate &candidate : candidates) {
    if (llvm::any_of(jobsOf(candidate),
                     [&](const CompileJob &job) { return objects.at(job).hash.empty(); }))
      continue;
    for (const ImageId image : program.project.images.ids())
      // A released image is linked again.
      if (const std::string key = keyOf(image, candidate);
          !key.empty() && !isFile(images[key].file) &&
          llvm::none_of(pending,
                        [&](const auto &link) { return std::get<2>(link) == &images[key]; })) {
        images[key] = {newName()};
        pending.emplace_back(image, &candidate, &images[key]);
      }
  }
  return runJobs(pending.size(), [&](size_t index) {
    const auto &[image, candidate, product] = pending[index];
    product->failure =
        llvm::toString(link(image, *candidate, product->file, deadline).moveInto(product->file));
    return llvm::Error::success();
  });
}

Builder::Result Builder::resultOf(const Candidate &candidate) const {
  if (candidate.merged && !merged.failure().empty())
    return Refusal{Refusal::BuildFailed, "cannot merge: " + merged.failure()};
  for (const CompileJob &job : jobsOf(candidate))
    if (!objects.at(job).failure.empty())
      return Refusal{Refusal::BuildFailed, objects.at(job).failure};
  Substitutions substitutions = program.baseline.files;
  for (const auto &[index, image] : program.project.images.entries())
    if (const std::string key = keyOf(index, candidate); !key.empty()) {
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
