#include "driver/measure/launcher.h"

#include "driver/oracle/expected_output.h"
#include "support/format.h"

#include <cstring>
#include <fstream>
#include <unistd.h>

namespace ct {
namespace {

std::string lastLineOf(const Path &path) {
  constexpr std::streamoff tailBytes = 4096;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - tailBytes));
  std::string tail(tailBytes, '\0');
  tail.resize(file.read(tail.data(), tailBytes).gcount());
  const llvm::StringRef text = llvm::StringRef(tail).trim();
  return text.substr(text.rfind('\n') + 1).str();
}

Arguments throughShell(const std::string &command) {
  return {"/bin/sh", "-c", command};
}

} // namespace

std::string Step::describeFailure() const {
  const std::string words = lastWords.empty() ? "" : ": " + quoteLine(lastWords, 200);
  switch (run.ending) {
  case TracedRun::NotStarted:
    return "could not be started: " + llvm::StringRef(lastWords).rsplit(": ").second.lower();
  case TracedRun::TimedOut:
    return std::format("did not finish within {:.2f} s", limits.seconds.count());
  case TracedRun::OutOfMemory:
    return std::format("used more than {} MB of memory", limits.memoryBytes >> 20);
  case TracedRun::OutputTooLarge:
    return std::format("wrote more than {} MB to one file or stream", limits.fileBytes >> 20);
  case TracedRun::Signalled:
  case TracedRun::Exited:
    break;
  }
  if (run.signal)
    return std::format("died of signal {} ({}){}", run.signal,
                       llvm::StringRef(strsignal(run.signal)).lower(), words);
  return std::format("exited with status {}{}", run.status, words);
}

Launcher::Launcher(Workload workload, OutputReader reader, const Path &scratch,
                   TemporaryDirectory folder)
    : workload(std::move(workload)), reader(std::move(reader)), folder(std::move(folder)),
      guard(scratch, this->folder.path()) {}

llvm::Expected<Launcher> Launcher::create(const Workload &given, const Path &scratch) {
  Workload workload = given;
  std::error_code ignored;
  const Path here = std::filesystem::current_path(ignored);
  workload.directory = resolve(here, given.directory.empty() ? here : given.directory);
  if (workload.command.empty())
    return fail("there is no workload; give its command after --");
  if (!isDirectory(workload.directory))
    return fail("the workload's folder {} does not exist; create it or run from another",
                workload.directory.string());
  // Every run reads its input from the start, which a pipe cannot offer. --prepare may make it.
  const Path &input = workload.input;
  const bool madeLater = !workload.prepare.empty() && access(input.c_str(), F_OK) != 0;
  const bool readable = isFile(input) && access(input.c_str(), R_OK) == 0;
  if (!input.empty() && input != "/dev/null" && !readable && !madeLater)
    return fail("--stdin {} is not a readable file; name one that holds the workload's input",
                input.string());
  CT_TRY(reader, OutputReader::create(workload));
  std::filesystem::create_directories(scratch, ignored);
  CT_TRY(folder, TemporaryDirectory::create(scratch));
  return Launcher(std::move(workload), std::move(reader), resolve(here, scratch),
                  std::move(folder));
}

Command Launcher::commandFor(Arguments arguments, const Path &input) const {
  // A workload that links a program must not start a tuning of its own.
  return {std::move(arguments),     workload.directory,
          {{"CLANG_TUNE_RUN", ""}}, input.empty() ? "/dev/null" : input,
          folder.path() / "stdout", folder.path() / "stderr"};
}

llvm::Expected<Step> Launcher::runStep(const Command &command, const Substitutions &files,
                                       Interceptor::Purpose purpose, const RunLimits &limits) {
  // ext4 flushes a truncated file when it is closed, which would be timed.
  unlink(command.output.c_str());
  unlink(command.errors.c_str());
  Interceptor interceptor(files, purpose, guard, {command.output, command.errors});
  CT_TRY(run, trace(command, interceptor, limits));
  Step step{
      run, limits, "", interceptor.discovered(), interceptor.notLoaded(), interceptor.samples};
  for (const Path &stream : {command.errors, command.output})
    if (!run.succeeded() && step.lastWords.empty())
      step.lastWords = lastLineOf(stream);
  return step;
}

llvm::Error Launcher::runSteps(const Substitutions &files, Mode mode, const RunLimits &limits,
                               Launch &launch) {
  for (const Path &output : workload.outputs)
    CT_CHECK(guard.remember(resolve(workload.directory, output)));
  if (!workload.prepare.empty()) {
    // The caller's limit fits the workload, which may be far quicker than its preparation.
    RunLimits patient = limits;
    patient.seconds = std::max(limits.seconds, 10 * longestPrepareSeconds + 1s);
    CT_TRY(prepare,
           runStep(commandFor(throughShell(workload.prepare)), files, Interceptor::Run, patient));
    launch.prepare = prepare;
    if (!prepare.run.succeeded())
      return llvm::Error::success();
    longestPrepareSeconds = std::max(longestPrepareSeconds, prepare.run.seconds);
    guard.takeChanges();
  }

  if (!workload.input.empty() && access(workload.input.c_str(), R_OK) != 0)
    return fail("--stdin {} is not a readable file; create it, or have --prepare do so",
                workload.input.string());
  const Command command = commandFor(workload.command, workload.input);
  CT_TRY(step, runStep(command, files,
                       mode == Discover ? Interceptor::Discover
                       : mode == Sample ? Interceptor::Sample
                                        : Interceptor::Run,
                       limits));
  launch.workload = step;
  if (!step.run.succeeded() || mode == Discover || mode == Sample || mode == RunOnly)
    return llvm::Error::success();
  CT_TRY(output, reader.read(command.output, command.errors, guard.takeChanges()));
  launch.output = std::move(output);

  // The check comes before the restore, so that it can examine the files of this very run.
  if (mode == ReadOutputAndCheck && !workload.check.empty()) {
    CT_TRY(check, runStep(commandFor(throughShell(workload.check)), files, Interceptor::Run,
                          {limits.seconds}));
    launch.check = check;
  }
  return llvm::Error::success();
}

llvm::Expected<Launch> Launcher::launch(const Substitutions &files, Mode mode,
                                        const RunLimits &limits) {
  Launch launch;
  llvm::Error error = runSteps(files, mode, limits, launch);
  CT_CHECK(llvm::joinErrors(guard.restore(), std::move(error)));
  return launch;
}

} // namespace ct
