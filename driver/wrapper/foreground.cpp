#include "driver/wrapper/foreground.h"

#include "support/installation.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ct {
namespace {

constexpr int stopSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
volatile sig_atomic_t child = 0, received = 0;

/// A terminal signals the whole group, and a second signal would stop clang from clearing up.
void forward(int signal, siginfo_t *origin, void *) {
  received = signal;
  const bool fromKeyboard = origin->si_code == SI_KERNEL && signal != SIGHUP;
  if (child > 0 && (!fromKeyboard || getpgid(child) != getpgrp()))
    kill(child, signal);
}

} // namespace

int runInForeground(const Command &command, const std::function<void()> &inChild) {
  // What our parent ignores, as under nohup, clang must ignore too.
  struct sigaction forwarding{}, before{};
  forwarding.sa_sigaction = forward;
  forwarding.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : stopSignals)
    if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(signal, &forwarding, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  llvm::Expected<pid_t> started = spawn(command, inChild);
  if (!started) {
    llvm::errs() << "clang-tune: " << llvm::toString(started.takeError()) << "\n";
    return W_EXITCODE(1, 0);
  }
  child = *started;
  if (received)
    kill(child, received);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  child = 0;
  return status;
}

int runDriver(const Arguments &arguments, const Path &directory, bool toStderr) {
  Command command{.arguments = {driverPath()}, .directory = directory};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const auto detach = [toStderr] {
    if (toStderr)
      dup2(STDERR_FILENO, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
  };
  const int status = runInForeground(command, detach);
  if (WIFSIGNALED(status) && !askedToStop())
    runInForeground({.arguments = {driverPath(), "recover"}}, detach);
  return status;
}

std::string callingProgram() {
  std::string name;
  for (pid_t process = getppid(); process > 1;) {
    const Path folder = "/proc/" + std::to_string(process);
    std::error_code ignored;
    name = std::filesystem::read_symlink(folder / "exe", ignored).filename();
    FILE *stat =
        name == "dash" || name == "bash" ? std::fopen((folder / "stat").c_str(), "re") : nullptr;
    char line[128] = "";
    if (!stat)
      break;
    const llvm::StringRef fields(line, std::fread(line, 1, sizeof line, stat));
    std::fclose(stat);
    if (fields.rsplit(") ").second.split(' ').second.consumeInteger(10, process))
      break;
  }
  return name;
}

bool askedToStop() {
  return received != 0;
}

void endLike(int waitStatus) {
  if (WIFSIGNALED(waitStatus)) {
    std::signal(WTERMSIG(waitStatus), SIG_DFL);
    std::raise(WTERMSIG(waitStatus));
  }
  _exit(WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : 1);
}

void become(const Arguments &arguments) {
  execv(arguments.front().c_str(), pointersTo(arguments).data());
  llvm::errs() << "clang-tune: cannot run " << arguments.front() << ": " << std::strerror(errno)
               << "\n";
  _exit(127);
}

} // namespace ct
