#pragma once

#include "driver/executor/executor.h"
#include "driver/tune/session.h"

#include <deque>

namespace ct {

/// Compiles and checks on this machine, and times elsewhere. The search asks for one run at a time,
/// so pairs are fetched ahead, in batches, and handed out once each. Those that it has not seen
/// are as fresh as new ones.
class ClusterArena final : public Arena {
public:
  /// `shared` is a folder that the executor's machines see.
  ClusterArena(Session &session, const TuneOptions &options, Executor &executor, Path shared,
               double deadline);

  llvm::Expected<Measurement> run(BuildId build, double secondsLimit) override;
  double now() const override { return machine.now(); }
  bool givesRatios() const override { return true; }
  double waitSeconds() const override { return batchSeconds; }

  llvm::Expected<std::vector<Built>> build(const std::vector<Plan> &plans,
                                           double deadline) override;
  llvm::Expected<std::vector<std::optional<CodeFeatures>>> sketch(const std::vector<Plan> &plans,
                                                                  double deadline) override {
    return machine.sketch(plans, deadline);
  }
  size_t width() const override { return options.tasks; }
  double buildSeconds(const Plan &plan) const override { return machine.buildSeconds(plan); }
  void release(BuildId build) override { machine.release(build); }
  llvm::Expected<std::optional<Refusal>> check(BuildId build, double deadline) override;
  double checkSeconds() const override { return machine.checkSeconds() + session.workloadSeconds; }
  bool isProvisional(const Plan &plan) const override { return machine.isProvisional(plan); }
  llvm::Expected<Built> rebuildAndRun(const Plan &plan, BuildId build, double deadline) override {
    return machine.rebuildAndRun(plan, build, deadline);
  }

  size_t timedRuns() const { return runs; }

private:
  struct Stock {
    std::deque<Measurement> unseen;
    double sumOfGains = 0;
    int64_t seen = 0, tasks = 0;
  };

  std::vector<BuildId> buildsToFetch(BuildId needed) const;
  llvm::Expected<Substitutions> share(BuildId build) const;
  llvm::Error fetch(BuildId needed);

  Session &session;
  Machine &machine;
  const TuneOptions &options;
  Executor &executor;
  Path shared;
  double end, batchSeconds = 0;
  size_t runs = 0;
  std::map<BuildId, Stock> stocks;
};

} // namespace ct
