#pragma once

#include "driver/evaluate/candidate.h"
#include "driver/measure/timer.h"
#include "passes/estimate/estimate.h"

#include <variant>

namespace ct {

/// Turns candidates into builds and runs them: the machine, or a simulation of it.
class Evaluator : public Timer {
public:
  using Built = std::variant<BuildId, Refusal>;

  /// The model of CPU that candidates are timed on.
  virtual std::string cpu() const = 0;

  /// Consecutive runs of the baseline, from before any candidate.
  virtual std::vector<Measurement> calibration() const = 0;

  /// Builds in parallel, and never beside a run. The empty candidate gives the baseline.
  virtual llvm::Expected<std::vector<Built>> build(const std::vector<Candidate> &candidates,
                                                   Deadline deadline) = 0;
  /// The features of each candidate's code, with nothing run; nothing for one that fails or is too
  /// late.
  virtual llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  estimate(const std::vector<Candidate> &candidates, Deadline deadline) = 0;
  virtual size_t timedRuns() const = 0;

  /// How many candidates are built at once.
  virtual size_t width() const = 0;
  /// An estimate for building all of a candidate's code from nothing.
  virtual Seconds buildSeconds(const Candidate &candidate) const = 0;
  /// Frees the disk space of a build that will not run again.
  virtual void release(BuildId build) = 0;

  /// The user's `--check`.
  virtual llvm::Expected<std::optional<Refusal>> check(BuildId build, Deadline deadline) = 0;
  virtual Seconds checkSeconds() const = 0;

  /// Whether the candidate's build took a short cut that the user's build will not.
  virtual bool isProvisional(const Candidate &candidate) const = 0;
  /// Builds the candidate again as the user's build will, with its CPU checks answering no. The
  /// machine code must be the same, and so must the output. Returns the build to confirm, which is
  /// another only if a provisional one turned out not to be what would ship.
  virtual llvm::Expected<Built> rebuildAndRun(const Candidate &candidate, BuildId build,
                                              Deadline deadline) = 0;
};

} // namespace ct
