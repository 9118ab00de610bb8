#include "driver/evaluate/local_evaluator.h"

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

llvm::Expected<std::unique_ptr<LocalEvaluator>> LocalEvaluator::create(DiscoveredProgram &&found,
                                                                       ProfiledProgram program,
                                                                       const Budget &budget,
                                                                       Progress &progress) {
  std::unique_ptr<LocalEvaluator> evaluator(
      new LocalEvaluator(std::move(found), std::move(program), progress));
  const Substitutions &baseline = evaluator->program.baseline.files;
  progress.stage("measuring the baseline");
  CT_CHECK(makePrivateFolder(evaluator->scratch));
  CT_CHECK(evaluator->found.runner->calibrate(baseline, budget * shares::firstRun)
               .moveInto(evaluator->baselineRuns));
  CT_CHECK(evaluator->identify(baseline).takeError());
  for (const Image &image : evaluator->program.project.images)
    for (const LinkInput &input : image.inputs)
      evaluator->inputs[input.file] = {modificationTime(input.file), contentOf(input.file)};
  return evaluator;
}

llvm::Error LocalEvaluator::requireUnchangedInputs() {
  for (auto &[file, known] : inputs)
    if (const int64_t time = modificationTime(file);
        std::exchange(known.first, time) != time && contentOf(file) != known.second)
      return fail("{} was changed during the tuning, by a build or an edit; build, then tune "
                  "again, which resumes",
                  file.string());
  return llvm::Error::success();
}

llvm::Expected<BuildId> LocalEvaluator::identify(const Substitutions &files) {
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

llvm::Expected<Measurement> LocalEvaluator::run(BuildId build, Seconds timeLimit) {
  ran.insert(build);
  ++runs;
  llvm::Expected<Measurement> measurement = found.runner->measure(builds[build], timeLimit);
  progress.tick();
  return measurement;
}

llvm::Expected<std::vector<Measurement>>
LocalEvaluator::runTogether(const std::vector<Entrant> &entrants, size_t runsPerCore) {
  std::vector<Runner::Entrant> files;
  for (const auto &[build, timeLimit] : entrants) {
    ran.insert(build);
    files.push_back({builds[build], timeLimit});
  }
  runs += entrants.size();
  llvm::Expected<std::vector<Measurement>> measurements =
      found.runner->measureTogether(files, runsPerCore);
  progress.tick();
  return measurements;
}

llvm::Expected<std::vector<Evaluator::Built>>
LocalEvaluator::build(const std::vector<Candidate> &candidates, Deadline deadline) {
  CT_TRY(results, builder.build(candidates, deadline));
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

size_t LocalEvaluator::width() const {
  return llvm::parallel::getThreadCount();
}

Seconds LocalEvaluator::buildSeconds(const Candidate &candidate) const {
  Seconds seconds = builder.compileSeconds(candidate);
  for (const Image &image : program.project.images)
    seconds += image.record.sources.empty() ? image.record.seconds : 50ms;
  return seconds;
}

void LocalEvaluator::release(BuildId build) {
  for (const auto &[original, file] : std::exchange(builds[build], {}))
    if (--users[file] == 0)
      std::remove(file.c_str());
}

llvm::Expected<std::optional<Refusal>> LocalEvaluator::check(BuildId build, Deadline deadline) {
  return found.runner->check(builds[build], std::min(5 * checkSeconds() + 5s, deadline - now()));
}

bool LocalEvaluator::isProvisional(const Candidate &candidate) const {
  return llvm::any_of(unitJobsOf(program, candidate),
                      [&](const CompileJob &job) { return isSlowToParse(program, job.unit); });
}

llvm::Expected<Builder::Result> LocalEvaluator::rebuild(const Candidate &candidate,
                                                        Builder::Mode mode, Deadline deadline) {
  CT_TRY(folder, TemporaryDirectory::create(scratch));
  rebuilds.push_back(std::move(folder));
  CT_TRY(results,
         Builder(program, merged, rebuilds.back().path(), mode).build({candidate}, deadline));
  return results.front();
}

llvm::Expected<Evaluator::Built> LocalEvaluator::rebuildAndRun(const Candidate &candidate,
                                                               BuildId build, Deadline deadline) {
  CT_TRY(second, rebuild(candidate, Builder::OldCpu, deadline));
  if (const Refusal *refusal = std::get_if<Refusal>(&second))
    return *refusal;
  const Substitutions &files = std::get<Substitutions>(second);
  CT_TRY(code, hashOf(files, /*codeOnly=*/true));
  CT_TRY(triedCode, hashOf(builds[build], /*codeOnly=*/true));
  if (code != triedCode && isProvisional(candidate)) {
    CT_TRY(third, rebuild(candidate, Builder::Source, deadline));
    if (const Refusal *refusal = std::get_if<Refusal>(&third))
      return *refusal;
    CT_CHECK(identify(std::get<Substitutions>(third)).moveInto(build));
    CT_CHECK(hashOf(builds[build], /*codeOnly=*/true).moveInto(triedCode));
  }
  if (code != triedCode)
    return Refusal{Refusal::BuildFailed, "a second build gave other code"};
  if (!uses(candidate, entries::clone))
    return build;
  CT_TRY(measurement, found.runner->measure(files, deadline - now()));
  return measurement.refusal ? Built(*measurement.refusal) : build;
}

} // namespace ct
