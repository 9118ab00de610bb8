#pragma once

#include "driver/evaluate/local_evaluator.h"
#include "driver/executor/executor.h"

#include <deque>

namespace ct {

/// Compiles and checks on this machine, and times elsewhere. The search asks for one run at a time,
/// so pairs are fetched ahead, in batches, and handed out once each. Those that it has not seen
/// are as fresh as new ones.
class SlurmEvaluator final : public Evaluator {
public:
  /// `shared` is a folder that the executor's machines see.
  SlurmEvaluator(LocalEvaluator &local, std::vector<Workload> workloads, size_t tasks,
                 Executor &executor, Path shared, Deadline deadline);

  std::string cpu() const override { return nodeCpu; }
  std::vector<Measurement> calibration() const override { return local.calibration(); }

  llvm::Expected<Measurement> run(BuildId build, Seconds timeLimit) override;
  Instant now() const override { return local.now(); }
  bool givesRatios() const override { return true; }
  Seconds waitSeconds() const override { return batchSeconds; }

  llvm::Expected<std::vector<Built>> build(const std::vector<Candidate> &candidates,
                                           Deadline deadline) override;
  llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  estimate(const std::vector<Candidate> &candidates, Deadline deadline) override {
    return local.estimate(candidates, deadline);
  }
  size_t width() const override { return tasks; }
  Seconds buildSeconds(const Candidate &candidate) const override {
    return local.buildSeconds(candidate);
  }
  void release(BuildId build) override { local.release(build); }
  llvm::Expected<std::optional<Refusal>> check(BuildId build, Deadline deadline) override;
  Seconds checkSeconds() const override { return local.checkSeconds() + plainRun.wallSeconds; }
  bool isProvisional(const Candidate &candidate) const override {
    return local.isProvisional(candidate);
  }
  llvm::Expected<Built> rebuildAndRun(const Candidate &candidate, BuildId build,
                                      Deadline deadline) override {
    return local.rebuildAndRun(candidate, build, deadline);
  }

  size_t timedRuns() const override { return runs + local.timedRuns(); }

private:
  struct Stock {
    std::deque<Measurement> unseen;
    double sumOfGains = 0;
    int64_t seen = 0, tasks = 0;
  };

  std::vector<BuildId> buildsToFetch(BuildId needed) const;
  llvm::Expected<Substitutions> share(BuildId build) const;
  llvm::Error fetch(BuildId needed);

  LocalEvaluator &local;
  std::vector<Workload> workloads;
  size_t tasks;
  Executor &executor;
  Path shared;
  Deadline end;
  Seconds batchSeconds{};
  Measurement plainRun = local.calibration().back();
  std::string nodeCpu = local.cpu();
  size_t runs = 0;
  std::map<BuildId, Stock> stocks;
};

} // namespace ct
