#include "driver/executor/slurm.h"

#include "support/installation.h"
#include "support/interrupt.h"
#include "support/terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <thread>
#include <unistd.h>

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int format = 1, maxAttempts = 3;
constexpr Seconds firstPollSeconds = 2s, longestPollSeconds = 30s;

llvm::Error writeMessage(const Path &file, json::Object message) {
  return writeFile(file, formatDocument(format, json::Array{std::move(message)}));
}

llvm::Expected<json::Object> readMessage(const Path &file) {
  CT_TRY(items, readDocumentItems(file, format, 64 << 20));
  json::Array &all = *items.getAsArray();
  if (all.size() != 1 || !all.front().getAsObject())
    return fail("{} is damaged; remove its folder", file.string());
  return std::move(*all.front().getAsObject());
}

/// Virtual machines give CPUs of several generations one name, so the numbers count too.
std::string cpuModel() {
  const auto info = llvm::MemoryBuffer::getFileAsStream("/proc/cpuinfo");
  Arguments parts;
  for (const char *key : {"\nmodel name\t", "\ncpu family\t", "\nmodel\t"})
    if (info)
      parts.push_back((*info)->getBuffer().split(key).second.split('\n').first.trim("\t: ").str());
  return json::fixUTF8(llvm::join(parts, ", "));
}

} // namespace

SlurmExecutor::SlurmExecutor(const SlurmOptions &options, const Path &folder, size_t arrayLimit)
    : slurm(options, "clang-tune-" + hashText(folder.string()).substr(0, 16)), shared(folder),
      arrayLimit(arrayLimit) {}

llvm::Expected<std::unique_ptr<SlurmExecutor>> SlurmExecutor::open(const SlurmOptions &options,
                                                                   const std::string &work) {
  CT_TRY(limit, SlurmCommands::arrayLimit());
  CT_TRY(state, stateDirectory());
  const Path parent = options.sharedFolder.empty() ? state : options.sharedFolder;
  const Path folder = parent / ("slurm-" + hashText(std::to_string(geteuid()) + work));
  // Tasks are commands, so nobody else may be able to plant one.
  CT_CHECK(makePrivateFolder(folder));
  CT_CHECK(writeFile(folder / "job.sh", "#!/bin/sh\nexec \"$@\"\n"));
  return std::unique_ptr<SlurmExecutor>(new SlurmExecutor(options, folder, limit));
}

SlurmExecutor::~SlurmExecutor() {
  if (interrupted() && !interruptedByUser())
    return;
  if (mayHaveJobs)
    llvm::logAllUnhandledErrors(slurm.cancel(), llvm::errs(), "clang-tune: warning: ");
  // A task that is being stopped may still need its backups, and the next run will.
  std::error_code ignored;
  for (const Path &entry : listDirectory(shared))
    if (!isDirectory(entry) || !entry.filename().native().starts_with("clang-tune-"))
      std::filesystem::remove_all(entry, ignored);
  std::filesystem::remove(shared, ignored);
}

llvm::Expected<bool> SlurmExecutor::hasJobs() {
  CT_TRY(reasons, slurm.queue());
  for (const llvm::StringRef reason : reasons)
    if (reason == "PartitionTimeLimit" || reason == "PartitionConfig" || reason == "BadConstraints")
      return fail("Slurm will never start our jobs ({}); change --partition, --constraint or "
                  "--time-limit",
                  reason);
  return mayHaveJobs = !reasons.empty();
}

/// Files are looked at often, and the controller ever more rarely. It may be down for a while.
llvm::Error SlurmExecutor::waitWhile(llvm::function_ref<llvm::Expected<bool>()> isNeeded,
                                     Deadline deadline) {
  Seconds interval = firstPollSeconds;
  Instant nextPoll = currentTime() + interval;
  for (int failures = 0; mayHaveJobs && currentTime() < deadline;) {
    std::this_thread::sleep_for(interval / 40);
    if (interrupted())
      return fail("interrupted");
    CT_TRY(needed, isNeeded());
    if (!needed)
      break;
    if (currentTime() < nextPoll)
      continue;
    llvm::Error error = hasJobs().takeError();
    failures = error ? failures + 1 : 0;
    if (failures >= maxAttempts)
      return error;
    llvm::consumeError(std::move(error));
    interval = std::min(1.5 * interval, longestPollSeconds);
    nextPoll = currentTime() + interval;
  }
  return llvm::Error::success();
}

llvm::Error SlurmExecutor::awaitEarlierJobs(Deadline deadline) {
  CT_TRY(found, hasJobs());
  if (found)
    notes() << "clang-tune: picking up the jobs of an earlier run\n";
  return waitWhile([] { return true; }, deadline);
}

llvm::Error SlurmExecutor::submit(Tasks &tasks) {
  Arguments names;
  for (auto &[name, task] : tasks) {
    if (names.size() == arrayLimit)
      break;
    if (task.attempts++ == maxAttempts)
      return fail("a task was lost {} times; check --time-limit, and that the nodes see {} and {}",
                  maxAttempts, driverPath().string(), shared.string());
    if (task.attempts > 1)
      notes() << "clang-tune: a task was lost, and is submitted again\n";
    names.push_back(name);
  }
  submitted = {names.begin(), names.end()};
  const Path list = shared / (hashText(llvm::join(names, "\n")) + ".list");
  CT_CHECK(writeFile(list, llvm::join(names, "\n")));
  mayHaveJobs = true;
  return slurm.submit({shared / "job.sh", driverPath(), "task", list}, names.size(), otherModels);
}

llvm::Error SlurmExecutor::collect(Tasks &tasks, Receiver receive) {
  // A listing, since NFS remembers for a while that a name was absent.
  for (const Path &file : listDirectory(shared)) {
    const auto task = tasks.find(file.stem());
    if (file.extension() != ".result" || task == tasks.end())
      continue;
    CT_TRY(message, readMessage(file));
    std::remove(file.c_str());
    submitted.erase(task->first);
    const std::string node = message.getString("node").value_or("").str();
    const llvm::StringRef model = message.getString("model").value_or("");
    if (const auto error = message.getString("error"))
      return fail("on {}: {}", node, *error);
    if (!isFile(shared / "model"))
      CT_CHECK(writeFile(shared / "model", model));
    CT_TRY(wanted, readFile(shared / "model"));
    if (model != wanted) {
      if (otherModels.insert(node).second)
        notes() << "clang-tune: leaving out " << node << ", which has another CPU: " << model
                << "\n";
      task->second.attempts = 0;
      continue;
    }
    CT_CHECK(receive(task->second.index, message["result"]));
    tasks.erase(task);
  }
  return llvm::Error::success();
}

llvm::Error SlurmExecutor::run(const Batch &batch, Receiver receive) {
  Tasks tasks;
  for (const auto &[index, task] : llvm::enumerate(batch.tasks)) {
    const std::string name = hashText(toJsonText(task));
    tasks.emplace(name, Pending{index});
    CT_CHECK(writeMessage(shared / (name + ".task"), json::Object{{"task", task}}));
  }
  for (;;) {
    CT_CHECK(collect(tasks, receive));
    if (tasks.empty())
      return llvm::Error::success();
    if (currentTime() >= batch.deadline)
      return slurm.cancel();
    CT_CHECK(submit(tasks));
    CT_CHECK(waitWhile(
        [&]() -> llvm::Expected<bool> {
          CT_CHECK(collect(tasks, receive));
          return !submitted.empty();
        },
        batch.deadline));
  }
}

llvm::Error runSlurmTask(const Path &list, Worker worker) {
  CT_TRY(text, readFile(list));
  const auto names = llvm::to_vector(llvm::split(text, '\n'));
  size_t index = 0;
  if (!llvm::to_integer(environmentValue("SLURM_ARRAY_TASK_ID"), index) || index >= names.size())
    return fail("this is not a job of the array for {}", list.string());
  const std::string stem = list.parent_path() / names[index].str();
  CT_TRY(task, readMessage(stem + ".task"));
  json::Object message{{"node", environmentValue("SLURMD_NODENAME")}, {"model", cpuModel()}};
  if (llvm::Expected<json::Value> result = worker(task["task"]))
    message["result"] = std::move(*result);
  else
    message["error"] = json::fixUTF8(llvm::toString(result.takeError()));
  // A task that was pre-empted or timed out counts as lost. Its folder may be gone, too.
  if (interrupted() || !isFile(list))
    return fail("interrupted");
  return writeMessage(stem + ".result", std::move(message));
}

} // namespace ct
