#include "driver/tune/machine.h"

#include "driver/project/fingerprint.h"

#include <llvm/Support/Parallel.h>

namespace ct {
namespace {

llvm::Expected<std::string> hashOf(const Substitutions &files, bool codeOnly) {
  std::string hashes;
  for (const auto &[original, file] : files) {
    CT_TRY(hash, loadedContentHash(file, codeOnly));
    hashes += hash;
  }
  return hashes;
}

std::string contentOf(const Path &file) {
  return llvm::expectedToOptional(fingerprintFile(file)).value_or("");
}

} // namespace

llvm::Expected<std::unique_ptr<Machine>> Machine::create(const Subject &subject, Runner &runner,
                                                         const Path &scratch, Progress &progress) {
  std::unique_ptr<Machine> machine(new Machine(subject, runner, scratch, progress));
  CT_CHECK(machine->identify(subject.baseline.files).takeError());
  for (const Image &image : subject.project.images)
    for (const LinkInput &input : image.inputs)
      machine->inputs[input.file] = {modificationTime(input.file), contentOf(input.file)};
  return machine;
}

llvm::Error Machine::requireUnchangedInputs() {
  for (auto &[file, known] : inputs)
    if (const int64_t time = modificationTime(file);
        std::exchange(known.first, time) != time && contentOf(file) != known.second)
      return fail("{0} was changed during the tuning, by a build or an edit; build, then tune "
                  "again, which resumes",
                  file.string());
  return llvm::Error::success();
}

llvm::Expected<BuildId> Machine::identify(const Substitutions &files) {
  CT_TRY(hash, hashOf(files, /*codeOnly=*/false));
  const auto [known, isNew] = byContent.try_emplace(hash, static_cast<BuildId>(builds.size()));
  if (isNew)
    builds.emplace_back();
  // A build that was released gets its files back.
  if (builds[known->second].empty()) {
    builds[known->second] = files;
    for (const auto &[original, file] : files)
      ++users[file];
  }
  return known->second;
}

llvm::Expected<Measurement> Machine::run(BuildId build, double secondsLimit) {
  ran.insert(build);
  ++runs;
  llvm::Expected<Measurement> measurement = runner.measure(builds[build], secondsLimit);
  progress.tick();
  return measurement;
}

llvm::Expected<std::vector<Arena::Built>> Machine::build(const std::vector<Plan> &plans,
                                                         double deadline) {
  CT_TRY(results, builder.build(plans, deadline));
  CT_CHECK(requireUnchangedInputs());
  std::vector<Built> built;
  for (const Builder::Result &result : results)
    if (const auto *files = std::get_if<Substitutions>(&result)) {
      CT_TRY(build, identify(*files));
      built.emplace_back(build);
    } else {
      built.emplace_back(std::get<Refusal>(result));
    }
  std::erase_if(users, [](const auto &entry) { return entry.second == 0; });
  for (const Builder::Result &result : results)
    if (const auto *files = std::get_if<Substitutions>(&result))
      for (const auto &[original, file] : *files)
        if (!users.contains(file)) // Its code is that of an earlier build.
          std::remove(file.c_str());
  progress.tick();
  return built;
}

size_t Machine::width() const {
  return llvm::parallel::getThreadCount();
}

double Machine::buildSeconds(const Plan &plan) const {
  double seconds = builder.compileSeconds(plan);
  for (const Image &image : subject.project.images)
    seconds += image.record.sources.empty() ? image.record.seconds : 0.05;
  return seconds;
}

void Machine::release(BuildId build) {
  for (const auto &[original, file] : std::exchange(builds[build], {}))
    if (--users[file] == 0)
      std::remove(file.c_str());
}

llvm::Expected<std::optional<Refusal>> Machine::check(BuildId build, double deadline) {
  return runner.check(builds[build], std::min(5 * checkSeconds() + 5, deadline - now()));
}

bool Machine::isProvisional(const Plan &plan) const {
  return llvm::any_of(subject.changedPartsOf(plan),
                      [&](const Part &part) { return subject.isSlowToParse(part); });
}

llvm::Expected<Builder::Result> Machine::rebuild(const Plan &plan, Builder::Mode mode,
                                                 double deadline) {
  CT_TRY(folder, TemporaryDirectory::create(scratch));
  rebuilds.push_back(std::move(folder));
  CT_TRY(results, Builder(subject, rebuilds.back().path(), mode).build({plan}, deadline));
  return results.front();
}

llvm::Expected<Arena::Built> Machine::rebuildAndRun(const Plan &plan, BuildId build,
                                                    double deadline) {
  CT_TRY(second, rebuild(plan, Builder::OldCpu, deadline));
  if (const Refusal *refusal = std::get_if<Refusal>(&second))
    return *refusal;
  const Substitutions &files = std::get<Substitutions>(second);
  CT_TRY(code, hashOf(files, /*codeOnly=*/true));
  CT_TRY(triedCode, hashOf(builds[build], /*codeOnly=*/true));
  if (code != triedCode && isProvisional(plan)) {
    CT_TRY(third, rebuild(plan, Builder::Source, deadline));
    if (const Refusal *refusal = std::get_if<Refusal>(&third))
      return *refusal;
    CT_CHECK(identify(std::get<Substitutions>(third)).moveInto(build));
    CT_CHECK(hashOf(builds[build], /*codeOnly=*/true).moveInto(triedCode));
  }
  if (code != triedCode)
    return Refusal{Refusal::BuildFailed, "a second build gave other code"};
  if (!uses(plan, entries::clone))
    return build;
  CT_TRY(measurement, runner.measure(files, deadline - now()));
  return measurement.refusal ? Built(*measurement.refusal) : build;
}

} // namespace ct
