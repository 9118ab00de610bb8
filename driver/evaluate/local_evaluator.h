#pragma once

#include "driver/evaluate/builder.h"
#include "driver/evaluate/estimator.h"
#include "driver/evaluate/evaluator.h"
#include "support/installation.h"
#include "support/progress.h"

#include <set>

namespace ct {

/// The evaluator that really compiles and runs, on this machine.
class LocalEvaluator : public Evaluator {
public:
  /// Takes over the program's scratch folder and runner, and calibrates the baseline.
  static llvm::Expected<std::unique_ptr<LocalEvaluator>> create(DiscoveredProgram &&found,
                                                                ProfiledProgram program,
                                                                const Budget &budget,
                                                                Progress &progress);

  const ProfiledProgram program;
  const Runner &runner() const { return *found.runner; }
  const DiscoveredProgram &discovered() const { return found; }
  std::string cpu() const override { return cpuName(); }
  std::vector<Measurement> calibration() const override { return baselineRuns; }

  llvm::Expected<Measurement> run(BuildId build, Seconds timeLimit) override;
  Sharing sharing() const override { return found.runner->sharing(); }
  llvm::Expected<std::vector<Measurement>> runTogether(const std::vector<Entrant> &entrants,
                                                       size_t runsPerCore) override;
  Instant now() const override { return currentTime(); }

  llvm::Expected<std::vector<Built>> build(const std::vector<Candidate> &candidates,
                                           Deadline deadline) override;
  llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  estimate(const std::vector<Candidate> &candidates, Deadline deadline) override {
    return estimator.estimate(candidates, deadline);
  }
  size_t width() const override;
  Seconds buildSeconds(const Candidate &candidate) const override;
  void release(BuildId build) override;
  llvm::Expected<std::optional<Refusal>> check(BuildId build, Deadline deadline) override;
  Seconds checkSeconds() const override { return found.runner->checkSeconds(); }
  bool isProvisional(const Candidate &candidate) const override;
  llvm::Expected<Built> rebuildAndRun(const Candidate &candidate, BuildId build,
                                      Deadline deadline) override;

  /// The distinct builds that have run, the baseline aside.
  size_t evaluations() const { return ran.size() - 1; }
  /// Candidates are linked from the user's own objects, which a build could replace meanwhile.
  llvm::Error requireUnchangedInputs();
  /// None if it was released.
  const Substitutions &filesOf(BuildId build) const { return builds[build]; }
  void keepMergedObjects(const Candidate &candidate) const { builder.keepMergedObjects(candidate); }
  size_t timedRuns() const override { return runs; }

private:
  LocalEvaluator(DiscoveredProgram discovered, ProfiledProgram profiled, Progress &progress)
      : program(std::move(profiled)), found(std::move(discovered)),
        scratch(found.scratch.path() / "builds"), progress(progress), merged(program, scratch),
        builder(program, merged, scratch, Builder::Trial), estimator(program, scratch) {}
  llvm::Expected<BuildId> identify(const Substitutions &files);
  llvm::Expected<Builder::Result> rebuild(const Candidate &candidate, Builder::Mode mode,
                                          Deadline deadline);

  DiscoveredProgram found;
  Path scratch;
  Progress &progress;
  MergedModules merged;
  Builder builder;
  Estimator estimator;
  std::vector<Measurement> baselineRuns;
  std::set<BuildId> ran = {baselineBuild};
  size_t runs = 0;
  std::map<Path, std::pair<int64_t, std::string>> inputs; ///< Each one's time and fingerprint.
  std::vector<Substitutions> builds;
  std::vector<TemporaryDirectory> rebuilds;
  std::map<std::string, BuildId> byContent;
  std::map<Path, int> users; ///< How many live builds share an image.
};

} // namespace ct
