#include "driver/tune/builder.h"

#include "driver/replay/compile.h"
#include "driver/replay/merged_objects.h"
#include "driver/support/interrupt.h"
#include "driver/support/parallel.h"

namespace ct {

Path Builder::newName() {
  return scratch / std::to_string(files++);
}

double Builder::compileSeconds(const Plan &plan) const {
  std::vector<Part> parts = subject.changedPartsOf(plan);
  if (parts.empty())
    parts.push_back({false, 0, {}});
  double seconds = 0;
  for (const Part &part : parts)
    seconds += objects.contains(part) ? objects.at(part).seconds : subject.plainSeconds(part);
  return seconds;
}

void Builder::keepMergedObjects(const Plan &plan) const {
  for (const Part &part : subject.changedPartsOf(plan))
    if (part.isGroup && objects.contains(part))
      MergedCompile(subject.unitOf(part), subject.bitcodeOf(part), subject.offerOf(part, plan))
          .keep(objects.at(part).file);
}

llvm::Error Builder::compile(const Part &part, const Plan &plan, double deadline,
                             Product &product) const {
  const Unit &unit = subject.unitOf(part);
  const Request request{.offers = {subject.offerOf(part, plan)}, .pretendOldCpu = mode == OldCpu};
  // A second build has been seen to end.
  const double start = monotonicSeconds();
  const double allowed = (mode == Trial ? 1 : 3) * subject.compileLimit(part);
  const Limits limits{.seconds = std::min(allowed, deadline - start)};
  const Path &bitcode = subject.bitcodeOf(part);
  llvm::Expected<bool> applied =
      part.isGroup || (mode == Trial && subject.isSlowToParse(part))
          ? compileWithOffers(bitcodeCommand(unit, bitcode, product.file), bitcode, request, limits)
          : compileWithOffers(compileCommand(unit, product.file), unit.argument.values.front(),
                              request, limits);
  product.seconds = monotonicSeconds() - start;
  if (!applied) {
    product.failure = unit.source.filename().string() + ": " + llvm::toString(applied.takeError());
    return llvm::Error::success();
  }
  if (!*applied)
    return fail("the code of {0} is no longer what was profiled: it was edited, or it uses "
                "__TIME__; tune again, or leave it out with --exclude",
                unit.source.string());
  CT_TRY(content, readFile(product.file));
  product.hash = hashText(content);
  return llvm::Error::success();
}

llvm::Error Builder::compileAll(const std::vector<Plan> &plans, double deadline) {
  std::vector<std::pair<Part, const Plan *>> jobs;
  for (const Plan &plan : plans)
    for (const Part &part : subject.changedPartsOf(plan))
      if (objects.try_emplace(part, Product{newName().concat(".o")}).second)
        jobs.emplace_back(part, &plan);
  std::ranges::stable_sort(jobs, std::greater(),
                           [&](const auto &job) { return subject.plainSeconds(job.first); });
  return runJobs(jobs.size(), [&](size_t job) {
    return compile(jobs[job].first, *jobs[job].second, deadline, objects.at(jobs[job].first));
  });
}

/// Returns the key of the link too, which is empty if the image is the baseline's.
std::pair<std::string, LinkChanges> Builder::changesFor(size_t image, const Plan &plan) const {
  const std::vector<size_t> units = subject.project.images[image].units();
  LinkChanges changes{subject.baseline.objects};
  std::string key;
  for (const Part &part : subject.changedPartsOf(plan)) {
    const Product &object = objects.at(part);
    if (part.isGroup && subject.groups[part.index].image == image) {
      changes.merged = object.file;
      for (const size_t member : subject.groups[part.index].members)
        changes.objects[subject.code.units[member].unit] = "";
    } else if (!part.isGroup && llvm::is_contained(units, subject.code.units[part.index].unit)) {
      changes.objects[subject.code.units[part.index].unit] = object.file;
    } else {
      continue;
    }
    key += llvm::formatv("{0} {1} {2} {3};", image, part.isGroup, part.index, object.hash);
  }
  return {key, changes};
}

llvm::Error Builder::linkAll(const std::vector<Plan> &plans, double deadline) {
  std::vector<std::tuple<size_t, LinkChanges, Product *>> jobs;
  for (const Plan &plan : plans) {
    if (llvm::any_of(subject.changedPartsOf(plan),
                     [&](const Part &part) { return objects.at(part).hash.empty(); }))
      continue;
    for (size_t image = 0; image < subject.project.images.size(); ++image) {
      auto [key, changes] = changesFor(image, plan);
      // A released image is linked again.
      if (!key.empty() && !isFile(images[key].file) &&
          llvm::none_of(jobs, [&](const auto &job) { return std::get<2>(job) == &images[key]; })) {
        images[key] = {newName()};
        jobs.emplace_back(image, std::move(changes), &images[key]);
      }
    }
  }
  return runJobs(jobs.size(), [&](size_t job) {
    const auto &[image, changes, product] = jobs[job];
    product->failure = llvm::toString(relink(subject.project.images[image], changes, product->file,
                                             {.seconds = deadline - monotonicSeconds()})
                                          .moveInto(product->file));
    return llvm::Error::success();
  });
}

Builder::Result Builder::resultOf(const Plan &plan) const {
  for (const Part &part : subject.changedPartsOf(plan))
    if (!objects.at(part).failure.empty())
      return Refusal{Refusal::BuildFailed, objects.at(part).failure};
  Substitutions substitutions = subject.baseline.files;
  for (const auto &[index, image] : llvm::enumerate(subject.project.images))
    if (const std::string key = changesFor(index, plan).first; !key.empty()) {
      if (!images.at(key).failure.empty())
        return Refusal{Refusal::BuildFailed, images.at(key).failure};
      substitutions[image.file] = images.at(key).file;
    }
  return substitutions;
}

llvm::Expected<std::vector<Builder::Result>> Builder::build(const std::vector<Plan> &plans,
                                                            double deadline) {
  CT_CHECK(compileAll(plans, deadline));
  CT_CHECK(linkAll(plans, deadline));
  if (interrupted())
    return fail("interrupted");
  std::vector<Result> results;
  results.reserve(plans.size());
  for (const Plan &plan : plans)
    results.push_back(resultOf(plan));
  // What the deadline cut short may be needed later, with more time.
  if (monotonicSeconds() > deadline)
    std::erase_if(objects, [](const auto &entry) { return entry.second.hash.empty(); });
  return results;
}

} // namespace ct
