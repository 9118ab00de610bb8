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
    return formatText("did not finish within {:.2f} s", limits.seconds.count());
  case TracedRun::OutOfMemory:
    return formatText("used more than {} MB of memory", limits.memoryBytes >> 20);
  case TracedRun::OutputTooLarge:
    return formatText("wrote more than {} MB to one file or stream", limits.fileBytes >> 20);
  case TracedRun::GivenUp:
  case TracedRun::Signalled:
  case TracedRun::Exited:
    break;
  }
  if (run.signal)
    return formatText("died of signal {} ({}){}", run.signal,
                      llvm::StringRef(strsignal(run.signal)).lower(), words);
  return formatText("exited with status {}{}", run.status, words);
}

llvm::Expected<std::unique_ptr<Launcher>> Launcher::create(const Workload &given,
                                                           const Path &scratch) {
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
  return std::unique_ptr<Launcher>(
      new Launcher(std::move(workload), std::move(reader), resolve(here, scratch)));
}

/// One pass through the steps, in a folder of its own.
class Launcher::Attempt {
public:
  Attempt(Launcher &launcher, const Path &folder, const Substitutions &builds, Mode mode,
          const RunLimits &limits)
      : launcher(launcher), workload(launcher.workload), folder(folder), builds(builds), mode(mode),
        limits(limits), files(launcher.scratch, folder / "files",
                              mode == Discover ? Deadline(currentTime() + limits.seconds) : never) {
  }

  llvm::Expected<Launch> run(const std::function<void()> &whenPrepared) {
    CT_CHECK(makePrivateFolder(files.store));
    if (!workload.prepare.empty()) {
      CT_CHECK(prepare());
      if (!launch.prepare->run.succeeded())
        return std::move(launch);
    }
    const Path input = workload.input.empty() ? "/dev/null" : realPathOf(workload.input);
    if (access(input.c_str(), R_OK) != 0)
      return fail("--stdin {} is not a readable file; create it, or have --prepare do so",
                  workload.input.string());
    if (mode == ReadOutputAndInputs && !isWithin(input, launcher.scratch))
      launch.inputs[input] = lookAt(input);

    whenPrepared();
    CT_CHECK(runStep(workload.command, input, purpose(), limits).moveInto(launch.workload));
    launch.copying = files.copying;
    if (!files.names.isUnchanged())
      launcher.writes = true;
    if (!launch.workload->run.succeeded() || mode == Discover || mode == Sample || mode == RunOnly)
      return std::move(launch);
    std::vector<FileChange> changes = files.takeChanges();
    changes.append_range(throughDescriptors);
    CT_CHECK(launcher.reader.read(folder / "stdout", folder / "stderr", changes, files.names)
                 .moveInto(launch.output));
    if (mode == ReadOutputAndCheck && !workload.check.empty())
      CT_CHECK(runStep(throughShell(workload.check), "/dev/null", Interceptor::RunWriter,
                       {limits.seconds})
                   .moveInto(launch.check));
    return std::move(launch);
  }

private:
  Path realPathOf(const Path &path) {
    return files.resolve(getpid(), workload.directory / path, NameTree::Follow)
        .value_or(Place())
        .real;
  }

  Interceptor::Purpose purpose() const {
    switch (mode) {
    case Discover:
      return Interceptor::Discover;
    case Sample:
      return Interceptor::Sample;
    case ReadOutputAndInputs:
      return Interceptor::NoteInputs;
    default:
      return launcher.writes || !files.names.isUnchanged() ? Interceptor::RunWriter
                                                           : Interceptor::Run;
    }
  }

  llvm::Error prepare() {
    // The caller's limit fits the workload, which may be far quicker than its preparation.
    RunLimits patient = limits;
    patient.seconds = std::max(limits.seconds, 10 * launcher.longestPrepare.load() + 1s);
    CT_CHECK(runStep(throughShell(workload.prepare), "/dev/null",
                     mode == ReadOutputAndInputs ? Interceptor::NoteInputs : Interceptor::RunWriter,
                     patient)
                 .moveInto(launch.prepare));
    if (launch.prepare->run.succeeded())
      launcher.longestPrepare =
          std::max(launcher.longestPrepare.load(), launch.prepare->run.seconds);
    files.takeChanges();
    return llvm::Error::success();
  }

  llvm::Expected<Step> runStep(const Arguments &arguments, const Path &input,
                               Interceptor::Purpose purpose, const RunLimits &stepLimits) {
    // A workload that links a program must not start a tuning of its own.
    const Command command{arguments,
                          realPathOf(workload.directory),
                          {{"CLANG_TUNE_RUN", ""}},
                          input,
                          folder / "stdout",
                          folder / "stderr"};
    // ext4 flushes a truncated file when it is closed, which would be timed.
    unlink(command.output.c_str());
    unlink(command.errors.c_str());
    CT_TRY(inherited, InheritedDescriptors::open(launcher.descriptors, folder));
    Interceptor interceptor(builds, purpose, files, {command.output, command.errors});
    CT_TRY(run, trace(command, interceptor, stepLimits, inherited.standIns));
    CT_CHECK(inherited.requireNoPipeWasRead());
    throughDescriptors = inherited.changes();
    launch.inputs.merge(interceptor.inputs);
    Step step{run,
              stepLimits,
              "",
              interceptor.discovered(),
              interceptor.notLoaded(),
              interceptor.samples,
              interceptor.usesSharedThings};
    for (const Path &stream : {command.errors, command.output})
      if (!run.succeeded() && step.lastWords.empty())
        step.lastWords = lastLineOf(stream);
    return step;
  }

  Launcher &launcher;
  const Workload &workload;
  const Path folder;
  const Substitutions &builds;
  const Mode mode;
  const RunLimits limits;
  PrivateFiles files;
  std::vector<FileChange> throughDescriptors;
  Launch launch;
};

llvm::Expected<Launch> Launcher::launch(const Substitutions &builds, Mode mode,
                                        const RunLimits &limits,
                                        const std::function<void()> &whenPrepared) {
  for (;;) {
    CT_TRY(folder, TemporaryDirectory::create(scratch));
    CT_TRY(launch, Attempt(*this, folder.path(), builds, mode, limits).run(whenPrepared));
    if (!launch.workload || launch.workload->run.ending != TracedRun::GivenUp)
      return std::move(launch);
  }
}

} // namespace ct
