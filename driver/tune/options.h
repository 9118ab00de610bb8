#pragma once

#include "driver/executor/slurm_commands.h"
#include "driver/profile/program.h"
#include "kb/neighbours.h"

namespace ct {

inline constexpr Seconds usualBudget = 60s;

struct TuneOptions {
  Target target;
  std::optional<Seconds> budget; ///< Nothing: one that fits the project, and at least the usual.
  size_t evaluations = SIZE_MAX;
  std::string strategy = "auto";
  Clustering clustering;
  double threshold = 0.05;
  uint64_t seed = 1;
  bool apply = false; ///< Rebuild the tuned program now, instead of leaving that to the build.
  std::optional<SlurmOptions> slurm;
  size_t tasks = 16; ///< That Slurm is given at once.
};

} // namespace ct
