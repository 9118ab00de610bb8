#include "driver/executor/slurm_commands.h"

#include <llvm/ADT/StringExtras.h>

#include <unistd.h>

namespace ct {
namespace {
using llvm::StringRef;

/// A user's defaults for `squeue` and `scancel` could hide our jobs or ask a question.
Environment withoutFilters() {
  Environment changes;
  for (char **entry = environ; *entry; ++entry)
    if (const StringRef name = StringRef(*entry).split('=').first;
        name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT")
      changes[name.str()] = "";
  return changes;
}

/// Never cut short by an interrupt: a job must not be left submitted without our knowing.
llvm::Expected<std::string> call(const Arguments &arguments) {
  CT_TRY(output, MemoryFile::create());
  CT_TRY(completion,
         runTool({.arguments = arguments, .environment = withoutFilters(), .output = output.path()},
                 {.seconds = 120s, .ignoresInterrupts = true}));
  if (completion.kind == Completion::Exited && completion.code == 127)
    return fail("--executor slurm needs {} on PATH; run on a cluster's login node", arguments[0]);
  if (!completion.succeeded()) {
    // The last line has the cause.
    const StringRef text = StringRef(completion.output).trim();
    completion.output = text.substr(text.rfind('\n') + 1).str();
    const std::string line = completion.describe();
    const StringRef cause = StringRef(line).split("error: ").second;
    return fail("{} failed: {}", arguments[0], cause.empty() ? line : cause);
  }
  return readFile(output.path());
}

std::string thisUser() {
  return "--user=" + std::to_string(getuid());
}

} // namespace

llvm::Expected<size_t> SlurmCommands::arrayLimit() {
  CT_TRY(config, call({"scontrol", "show", "config"}));
  size_t limit = SIZE_MAX;
  for (const char *key : {"\nMaxArraySize", "max_array_tasks"})
    if (size_t value = 0;
        !StringRef(config).split(key).second.ltrim(" =").consumeInteger(10, value))
      limit = std::min(limit, value);
  if (limit == 0)
    return fail("this cluster has job arrays turned off (MaxArraySize is 0)");
  return limit;
}

llvm::Error SlurmCommands::submit(const Arguments &script, size_t tasks,
                                  const std::set<std::string> &excludedNodes) const {
  // We do the retrying, so that it is bounded.
  Arguments arguments = {
      "sbatch",    "--job-name=" + jobName, "--array=0-" + std::to_string(tasks - 1),
      "--nodes=1", "--no-requeue",          "--output=/dev/null",
      "--chdir=/"};
  if (!options.sharesNodes)
    arguments.emplace_back("--exclusive");
  for (const auto &[flag, value] : {std::pair("--partition=", options.partition),
                                    {"--account=", options.account},
                                    {"--constraint=", options.constraint},
                                    {"--time=", options.timeLimit},
                                    {"--exclude=", llvm::join(excludedNodes, ",")}})
    if (!value.empty())
      arguments.push_back(flag + value);
  llvm::append_range(arguments, script);
  return call(arguments).takeError();
}

llvm::Expected<Arguments> SlurmCommands::queue() const {
  // Not COMPLETING, where the job of a dead node can stay for long.
  CT_TRY(text, call({"squeue", "--noheader", "--all", thisUser(), "--name=" + jobName,
                     "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED,STOPPED", "--format=%r"}));
  llvm::SmallVector<StringRef> lines;
  llvm::SplitString(text, lines, "\n");
  return Arguments(lines.begin(), lines.end());
}

llvm::Error SlurmCommands::cancel() const {
  return call({"scancel", thisUser(), "--name=" + jobName}).takeError();
}

} // namespace ct
