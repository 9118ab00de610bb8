#pragma once

#include "driver/measure/measurement.h"

#include <memory>

namespace ct {

/// Runs the workload with private builds in place of the user's, judges what it produced against
/// the baseline, and keeps its changes to files private. Errors are for the user: the
/// workload is at fault, or we were interrupted.
class Runner {
public:
  /// Checks the workload's expressions and files. `scratch` is a private folder that outlives us.
  static llvm::Expected<std::unique_ptr<Runner>> create(Workload workload, const Path &scratch);
  /// Runs them all in turn. The score is the weighted geometric mean of theirs.
  static llvm::Expected<std::unique_ptr<Runner>> create(const std::vector<Workload> &workloads,
                                                        const Path &scratch);
  virtual ~Runner() = default;

  struct Discovery {
    std::vector<LoadedFile> loaded;
    Seconds wallSeconds{};
    Seconds extraSeconds{}; ///< What private files add to each run, outside its measured time.
    Path largestCopy;       ///< If copying is most of that.
  };
  /// Runs the user's own build once. Fails if the workload is missing, fails or hangs.
  virtual llvm::Expected<Discovery> discover(Seconds timeLimit) = 0;

  /// Runs the user's own build once more, and adds where it spends its time.
  virtual llvm::Error sample(Samples &samples, Seconds timeLimit) = 0;

  /// Runs the profiled copy. Its output is not judged, and a run that is cut off still counts.
  /// Returns false if it was cut off.
  virtual llvm::Expected<bool> runUnjudged(const Substitutions &files, Seconds timeLimit) = 0;

  /// Runs the baseline a few times to learn the right output, what varies in it, and its use of
  /// memory and disk; then runs the check. Fails if too little is left to compare.
  /// Returns the runs' measurements.
  virtual llvm::Expected<std::vector<Measurement>> calibrate(const Substitutions &baseline,
                                                             Seconds timeLimit) = 0;

  /// One timed and judged run. A run of the baseline also teaches what varies.
  virtual llvm::Expected<Measurement> measure(const Substitutions &files, Seconds timeLimit) = 0;

  /// Runs the user's `--check`, if any.
  virtual llvm::Expected<std::optional<Refusal>> check(const Substitutions &files,
                                                       Seconds timeLimit) = 0;
  /// How long the check took on the baseline.
  virtual Seconds checkSeconds() const = 0;

  struct Entrant {
    Substitutions files;
    Seconds timeLimit;
  };
  /// Known after calibration. It ends if runs turn out to disturb each other.
  virtual Sharing sharing() const = 0;
  /// Like `measure` for all at once, with each `runsPerCore` in a row on one core. Only scores
  /// from one core compare.
  virtual llvm::Expected<std::vector<Measurement>>
  measureTogether(const std::vector<Entrant> &entrants, size_t runsPerCore) = 0;

  /// One line for each piece of output that varies by itself and is therefore not compared.
  virtual std::vector<std::string> masks() const = 0;
};

} // namespace ct
