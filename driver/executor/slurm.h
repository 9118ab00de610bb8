// Tasks travel as files in a folder that the nodes share. `NAME.task` and `NAME.result` are
// documents of format 1 with one item, written whole, and NAME is a hash of the task. So a driver
// that starts again finds the results of its earlier jobs, and a task that ran twice has one
// result.
#pragma once

#include "driver/executor/executor.h"
#include "driver/executor/slurm_commands.h"

namespace ct {

class SlurmExecutor final : public Executor {
public:
  /// `work` names what the tasks are for; a later run with the same name takes over its jobs.
  static llvm::Expected<std::unique_ptr<SlurmExecutor>> open(const SlurmOptions &options,
                                                             const std::string &work);
  /// Ctrl-C and errors cancel the jobs and remove the folder. After a kill both stay.
  ~SlurmExecutor() override;

  llvm::Error run(const Batch &batch, Receiver receive) override;
  /// Waits for the jobs of a killed driver.
  llvm::Error awaitEarlierJobs(Deadline deadline);

  const Path &folder() const { return shared; }

private:
  SlurmExecutor(const SlurmOptions &options, const Path &folder, size_t arrayLimit);

  struct Pending {
    size_t index;
    int attempts = 0;
  };
  using Tasks = std::map<std::string, Pending>;

  llvm::Error submit(Tasks &tasks);
  llvm::Error collect(Tasks &tasks, Receiver receive);
  llvm::Expected<bool> hasJobs();
  llvm::Error waitWhile(llvm::function_ref<llvm::Expected<bool>()> isNeeded, Deadline deadline);

  SlurmCommands slurm;
  Path shared;
  size_t arrayLimit;
  bool mayHaveJobs = true;
  std::set<std::string> submitted, otherModels;
};

/// On a node: does the task that `list` has at this job's index.
llvm::Error runSlurmTask(const Path &list, Worker worker);

} // namespace ct
