#pragma once

#include "driver/executor/slurm_commands.h"
#include "driver/measure/scratch.h"
#include "driver/tune/discovery.h"
#include "driver/tune/machine.h"
#include "kb/neighbours.h"

namespace ct {

struct TuneOptions {
  std::vector<Workload> workloads;
  Path program;
  SourceFilter filter;
  double budgetSeconds = 60;
  size_t evaluations = SIZE_MAX;
  std::string strategy = "auto";
  Clustering clustering;
  double threshold = 0.05;
  uint64_t seed = 1;
  bool apply = false; ///< Rebuild the tuned program now, instead of leaving that to the build.
  std::optional<SlurmOptions> slurm;
  size_t tasks = 16; ///< That Slurm is given at once.
};

/// A program that is ready for a search: found, profiled, and with its baseline calibrated.
struct Session {
  static llvm::Expected<std::unique_ptr<Session>>
  open(const TuneOptions &options, const RecordStore &records, double deadline, Progress &progress);
  /// Only the first stage: the runner and the project.
  static llvm::Expected<std::unique_ptr<Session>>
  discover(const TuneOptions &options, const RecordStore &records, Progress &progress);
  /// Builds a program of one source at -O3, with records of its own and no cache, and opens it.
  static llvm::Expected<std::unique_ptr<Session>>
  openSource(const Path &source, const Path &folder, double budgetSeconds, Progress &progress);

  Scratch scratch;
  std::unique_ptr<Runner> runner;
  Subject subject;
  std::unique_ptr<Machine> machine;
  std::vector<Measurement> calibration;
  double workloadSeconds = 0; ///< Of the user's own build.
};

/// The model of this machine's CPU.
std::string cpuName();

} // namespace ct
