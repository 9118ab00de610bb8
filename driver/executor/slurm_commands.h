#pragma once

#include "support/process.h"

#include <set>

namespace ct {

struct SlurmOptions {
  std::string partition, account, constraint, timeLimit; ///< Passed on as they are, unless empty.
  bool sharesNodes = false;
  Path sharedFolder; ///< Empty: the state folder.
};

/// Slurm's commands, for the jobs of this user that have one name.
class SlurmCommands {
public:
  SlurmCommands(SlurmOptions options, std::string jobName)
      : options(std::move(options)), jobName(std::move(jobName)) {}

  /// The most tasks that one array may have.
  static llvm::Expected<size_t> arrayLimit();

  /// `script` is a batch script with its arguments.
  llvm::Error submit(const Arguments &script, size_t tasks,
                     const std::set<std::string> &excludedNodes) const;
  /// For each job that is waiting or running, why it waits.
  llvm::Expected<Arguments> queue() const;
  llvm::Error cancel() const;

private:
  SlurmOptions options;
  std::string jobName;
};

} // namespace ct
