#include "driver/evaluate/slurm_evaluator.h"

#include "driver/evaluate/pair_task.h"

namespace ct {

SlurmEvaluator::SlurmEvaluator(LocalEvaluator &local, std::vector<Workload> workloads, size_t tasks,
                               Executor &executor, Path shared, Deadline deadline)
    : local(local), workloads(std::move(workloads)), tasks(tasks), executor(executor),
      shared(std::move(shared)), end(deadline) {}

llvm::Expected<std::vector<Evaluator::Built>>
SlurmEvaluator::build(const std::vector<Candidate> &candidates, Deadline deadline) {
  CT_TRY(built, local.build(candidates, deadline));
  for (const Built &result : built)
    if (const BuildId *build = std::get_if<BuildId>(&result); build && *build != baselineBuild)
      stocks.try_emplace(*build);
  return built;
}

/// A node may lack the instructions of a clone that this machine has, and so never run it.
llvm::Expected<std::optional<Refusal>> SlurmEvaluator::check(BuildId build, Deadline deadline) {
  CT_TRY(here, local.run(build, deadline - now()));
  if (here.refusal)
    return here.refusal;
  return local.check(build, deadline);
}

/// The one that is needed, all that are new, and in the places that are left the best of those
/// that have run out. A candidate that needs more is likely to need much more.
std::vector<BuildId> SlurmEvaluator::buildsToFetch(BuildId needed) const {
  std::vector<BuildId> builds(stocks.at(needed).tasks > 0 ? std::min<size_t>(2, width()) : 1,
                              needed);
  std::multimap<double, BuildId, std::greater<>> spent;
  for (const auto &[build, stock] : stocks) {
    if (build == needed || local.filesOf(build).empty())
      continue;
    if (stock.tasks == 0)
      builds.push_back(build);
    else if (stock.unseen.empty() && stock.sumOfGains > 0)
      spent.emplace(stock.sumOfGains / stock.seen, build);
  }
  for (const auto &[gain, build] : spent)
    if (builds.size() < width())
      builds.push_back(build);
  return builds;
}

/// By content, so that a driver that starts again makes the same tasks.
llvm::Expected<Substitutions> SlurmEvaluator::share(BuildId build) const {
  Substitutions files = local.filesOf(build);
  for (auto &[original, file] : files) {
    CT_TRY(hash, loadedContentHash(file));
    const Path copy = shared / hash / file.filename();
    CT_CHECK(makePrivateFolder(copy.parent_path()));
    if (!isFile(copy))
      CT_CHECK(replaceFile(file, copy));
    file = copy;
  }
  return files;
}

llvm::Error SlurmEvaluator::fetch(BuildId needed) {
  // Enough to be worth a job's start and its three runs of calibration.
  const int64_t pairs = plainRun.wallSeconds < 200ms ? 12 : plainRun.wallSeconds < 2s ? 6 : 2;

  const std::vector<BuildId> builds = buildsToFetch(needed);
  CT_TRY(baseline, share(baselineBuild));
  Batch batch{.deadline = end};
  for (const BuildId build : builds) {
    CT_TRY(candidate, share(build));
    batch.tasks.push_back(
        PairTask{workloads, baseline, candidate, pairs, stocks[build].tasks++}.toTask());
  }
  const Instant start = now();
  llvm::Error error =
      executor.run(batch, [&](size_t task, const llvm::json::Value &value) -> llvm::Error {
        CT_TRY(result, PairResult::from(value));
        nodeCpu = result.cpu;
        runs += 3 + 2 * result.ratios.size();
        std::deque<Measurement> &unseen = stocks[builds[task]].unseen;
        // Wrong output must not wait its turn.
        for (const Measurement &ratio : result.ratios)
          unseen.insert(ratio.refusal ? unseen.begin() : unseen.end(), ratio);
        return llvm::Error::success();
      });
  // The next may have as few tasks as a confirmation, which wait as long for nodes but end sooner.
  batchSeconds = (now() - start) * std::min(1.0, 2.0 / builds.size() + 0.25);
  return error;
}

llvm::Expected<Measurement> SlurmEvaluator::run(BuildId build, Seconds) {
  if (build == baselineBuild)
    return Measurement{1, plainRun.wallSeconds, {}, std::vector<double>(plainRun.parts.size(), 1)};
  Stock &stock = stocks[build];
  if (stock.unseen.empty() && now() < end)
    CT_CHECK(fetch(build));
  if (stock.unseen.empty())
    return Measurement{.refusal = Refusal{Refusal::TooSlow, "the budget ended before its turn"}};
  Measurement ratio = stock.unseen.front();
  stock.unseen.pop_front();
  if (!ratio.refusal) {
    ratio.wallSeconds = plainRun.wallSeconds;
    stock.sumOfGains -= std::log(ratio.score);
    ++stock.seen;
  }
  return ratio;
}

} // namespace ct
