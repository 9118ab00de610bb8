#include "support/process.h"

#include "support/format.h"
#include "support/interrupt.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace ct {
namespace {

Arguments environmentWith(const Environment &changes) {
  Arguments entries;
  for (char **entry = environ; *entry; ++entry)
    if (!changes.contains(llvm::StringRef(*entry).split('=').first.str()))
      entries.emplace_back(*entry);
  for (const auto &[name, value] : changes)
    if (!value.empty())
      entries.push_back(name + "=" + value);
  return entries;
}

[[noreturn]] void dieInChild(const char *subject) {
  for (const char *part : {subject, ": ", strerrordesc_np(errno), "\n"})
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0)
      break;
  _exit(127);
}

void redirect(const Path &path, int stream, int flags) {
  if (path.empty())
    return;
  const int descriptor = open(path.c_str(), flags, 0600);
  if (descriptor < 0 || dup2(descriptor, stream) < 0)
    dieInChild(path.c_str());
  if (descriptor != stream)
    close(descriptor);
}

} // namespace

std::vector<char *> pointersTo(const Arguments &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string &text : strings)
    pointers.push_back(const_cast<char *>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

llvm::Expected<pid_t> spawn(const Command &command, const std::function<void()> &inChild) {
  const Arguments environment = environmentWith(command.environment);
  const std::vector<char *> argv = pointersTo(command.arguments);
  const std::vector<char *> envp = pointersTo(environment);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0)
    return fail("cannot start {}: {}", command.arguments.front(), std::strerror(errno));
  if (child > 0)
    return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(127);
  // Appending lets both streams share one file.
  redirect(command.errors, STDERR_FILENO, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  redirect(command.output, STDOUT_FILENO, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  redirect(command.input, STDIN_FILENO, O_RDONLY);
  if (!command.directory.empty() && chdir(command.directory.c_str()) != 0)
    dieInChild(command.directory.c_str());
  if (inChild)
    inChild();
  execvpe(argv[0], argv.data(), envp.data());
  dieInChild(argv[0]);
}

std::string Completion::describe() const {
  if (kind == TimedOut)
    return "it ran past its time limit";
  if (kind == Interrupted)
    return "interrupted";
  const llvm::StringRef text = llvm::StringRef(output).trim();
  // GNU ld does not call its errors errors, and clang's line after them tells nothing.
  const size_t summary = text.rfind('\n', text.find("linker command failed"));
  const bool afterLinker =
      text.contains("linker command failed") && summary != llvm::StringRef::npos;
  const size_t error =
      afterLinker ? std::min(text.take_front(summary).find("error:"), summary) : text.find("error");
  const size_t start = error == llvm::StringRef::npos ? 0 : text.rfind('\n', error) + 1;
  const llvm::StringRef line = text.substr(start).split('\n').first.take_front(300);
  if (!line.empty())
    return line.str();
  return kind == Signalled ? strsignal(code) : "exit status " + std::to_string(code);
}

llvm::Expected<Completion> runTool(Command command, const Limits &limits) {
  CT_TRY(log, MemoryFile::create());
  if (command.input.empty())
    command.input = "/dev/null";
  for (Path *stream : {&command.output, &command.errors})
    if (stream->empty())
      *stream = log.path();
  const Deadline deadline = currentTime() + limits.seconds;
  CT_TRY(child, spawn(command, [&] {
           setpgid(0, 0);
           prctl(PR_SET_PDEATHSIG, SIGTERM);
           const rlimit memory{limits.memoryBytes, limits.memoryBytes}, none{0, 0};
           setrlimit(RLIMIT_DATA, &memory);
           setrlimit(RLIMIT_CORE, &none);
         }));
  setpgid(child, child); // Whichever side is first, the group exists before we may kill it.

  Completion completion;
  pollfd exit{static_cast<int>(syscall(SYS_pidfd_open, child, 0)), POLLIN, 0};
  const int openError = errno;
  while (exit.fd >= 0 && completion.kind == Completion::Exited && poll(&exit, 1, 20) <= 0) {
    if (interrupted() && !limits.ignoresInterrupts)
      completion.kind = Completion::Interrupted;
    else if (currentTime() > deadline)
      completion.kind = Completion::TimedOut;
  }
  // Given a moment, clang removes its unfinished output, unless a second signal cuts that short. So
  // this one is not for the group, where the wrapper would pass it on.
  if (completion.kind == Completion::Interrupted && kill(child, SIGTERM) == 0)
    poll(&exit, 1, 500);
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (exit.fd < 0)
    return fail("cannot watch {}: {}", command.arguments.front(), std::strerror(openError));
  close(exit.fd);

  if (completion.kind == Completion::Exited && WIFSIGNALED(status))
    completion.kind = Completion::Signalled;
  completion.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  CT_TRY(output, readFile(log.path()));
  completion.output = std::move(output);
  return completion;
}

llvm::Expected<MemoryFile> MemoryFile::create(llvm::StringRef content) {
  MemoryFile file(memfd_create("clang-tune", MFD_CLOEXEC));
  if (file.descriptor < 0 || write(file.descriptor, content.data(), content.size()) !=
                                 static_cast<ssize_t>(content.size()))
    return fail("cannot create a file in memory: {}", std::strerror(errno));
  return file;
}

MemoryFile::MemoryFile(MemoryFile &&other) noexcept
    : descriptor(std::exchange(other.descriptor, -1)) {}

MemoryFile::~MemoryFile() {
  if (descriptor >= 0)
    close(descriptor);
}

Path MemoryFile::path() const {
  return formatText("/proc/{}/fd/{}", getpid(), descriptor);
}

} // namespace ct
