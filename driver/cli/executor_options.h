#pragma once

#include "driver/cli/command.h"
#include "driver/executor/slurm_commands.h"

namespace ct {

/// The options that `tune` and `train` share.
void describeExecutor(po::options_description &options);

/// Nothing for the local executor.
std::optional<SlurmOptions> slurmOptionsOf(const Invocation &invocation);

} // namespace ct
