#include "driver/sandbox/stop_cost.h"

#include <algorithm>
#include <csignal>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace ct {
namespace {

StopCost measure() {
  constexpr size_t stops = 500;
  const pid_t child = fork();
  if (child < 0)
    return {};
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && raise(SIGSTOP) == 0)
      for (size_t call = 0; call < stops; ++call)
        syscall(SYS_getppid);
    _exit(0);
  }
  int status = 0;
  rusage first{}, last{};
  std::vector<Seconds> waits;
  for (wait4(child, &status, 0, &first); WIFSTOPPED(status) && waits.size() < stops;) {
    const Instant start = currentTime();
    ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    wait4(child, &status, 0, &last);
    waits.push_back(currentTime() - start);
  }
  if (!WIFSTOPPED(status))
    return {};
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  std::ranges::sort(waits);
  return {waits[stops / 2], (cpuTimeOf(last) - cpuTimeOf(first)) / stops};
}

} // namespace

const StopCost &stopCost() {
  static const StopCost cost = measure();
  return cost;
}

Seconds cpuTimeOf(const rusage &usage) {
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

} // namespace ct
