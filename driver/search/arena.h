#pragma once

#include "driver/measure/track.h"
#include "driver/search/plan.h"
#include "passes/sketch/sketch.h"

#include <variant>

namespace ct {

/// Turns plans into builds and runs them: the machine, or a simulation of it.
class Arena : public Track {
public:
  using Built = std::variant<BuildId, Refusal>;

  /// Builds in parallel, and never beside a run. The empty plan gives the baseline.
  virtual llvm::Expected<std::vector<Built>> build(const std::vector<Plan> &plans,
                                                   double deadline) = 0;
  /// The features of each plan's code, with nothing run; nothing for one that fails or is too late.
  virtual llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  sketch(const std::vector<Plan> &plans, double deadline) = 0;
  /// How many plans are built at once.
  virtual size_t width() const = 0;
  /// An estimate for building all of a plan's code from nothing.
  virtual double buildSeconds(const Plan &plan) const = 0;
  /// Frees the disk space of a build that will not run again.
  virtual void release(BuildId build) = 0;

  /// The user's `--check`.
  virtual llvm::Expected<std::optional<Refusal>> check(BuildId build, double deadline) = 0;
  virtual double checkSeconds() const = 0;

  /// Whether the plan's build took a short cut that the user's build will not.
  virtual bool isProvisional(const Plan &plan) const = 0;
  /// Builds the plan again as the user's build will, with its CPU checks answering no. The machine
  /// code must be the same, and so must the output. Returns the build to confirm, which is another
  /// only if a provisional one turned out not to be what would ship.
  virtual llvm::Expected<Built> rebuildAndRun(const Plan &plan, BuildId build, double deadline) = 0;
};

} // namespace ct
