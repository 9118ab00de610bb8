#pragma once

#include "driver/search/arena.h"
#include "driver/tune/builder.h"
#include "driver/tune/progress.h"
#include "driver/tune/sketcher.h"

#include <set>

namespace ct {

/// The arena that really compiles and runs, on this machine.
class Machine : public Arena {
public:
  static llvm::Expected<std::unique_ptr<Machine>> create(const Subject &subject, Runner &runner,
                                                         const Path &scratch, Progress &progress);

  llvm::Expected<Measurement> run(BuildId build, double secondsLimit) override;
  double now() const override { return monotonicSeconds(); }

  llvm::Expected<std::vector<Built>> build(const std::vector<Plan> &plans,
                                           double deadline) override;
  llvm::Expected<std::vector<std::optional<CodeFeatures>>> sketch(const std::vector<Plan> &plans,
                                                                  double deadline) override {
    return sketcher.sketch(plans, deadline);
  }
  size_t width() const override;
  double buildSeconds(const Plan &plan) const override;
  void release(BuildId build) override;
  llvm::Expected<std::optional<Refusal>> check(BuildId build, double deadline) override;
  double checkSeconds() const override { return runner.checkSeconds(); }
  bool isProvisional(const Plan &plan) const override;
  llvm::Expected<Built> rebuildAndRun(const Plan &plan, BuildId build, double deadline) override;

  /// The distinct builds that have run, the baseline aside.
  size_t evaluations() const { return ran.size() - 1; }
  /// Candidates are linked from the user's own objects, which a build could replace meanwhile.
  llvm::Error requireUnchangedInputs();
  /// None if it was released.
  const Substitutions &filesOf(BuildId build) const { return builds[build]; }
  void keepMergedObjects(const Plan &plan) const { builder.keepMergedObjects(plan); }
  size_t timedRuns() const { return runs; }

private:
  Machine(const Subject &subject, Runner &runner, const Path &scratch, Progress &progress)
      : subject(subject), runner(runner), scratch(scratch), progress(progress),
        builder(subject, scratch, Builder::Trial), sketcher(subject, scratch) {}
  llvm::Expected<BuildId> identify(const Substitutions &files);
  llvm::Expected<Builder::Result> rebuild(const Plan &plan, Builder::Mode mode, double deadline);

  const Subject &subject;
  Runner &runner;
  Path scratch;
  Progress &progress;
  Builder builder;
  Sketcher sketcher;
  std::set<BuildId> ran = {baselineBuild};
  size_t runs = 0;
  std::map<Path, std::pair<int64_t, std::string>> inputs; ///< Each one's time and fingerprint.
  std::vector<Substitutions> builds;
  std::vector<TemporaryDirectory> rebuilds;
  std::map<std::string, BuildId> byContent;
  std::map<Path, int> users; ///< How many live builds share an image.
};

} // namespace ct
