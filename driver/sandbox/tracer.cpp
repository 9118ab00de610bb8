#include "driver/sandbox/tracer.h"

#include "driver/sandbox/stop_cost.h"
#include "support/interrupt.h"

#include <llvm/ADT/STLExtras.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <future>
#include <linux/seccomp.h>
#include <mutex>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ct {
namespace {

constexpr std::chrono::microseconds watchInterval{20'000}, sampleInterval{500};
constexpr long traceOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC |
                              PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                              PTRACE_O_TRACESYSGOOD;
constexpr int callReturned = SIGTRAP | 0x80;
constexpr int filterRefusedStatus = 125;

llvm::Error forbidden(const char *facility) {
  return fail("cannot run the workload: {} is forbidden here; leave any debugger or strace, set "
              "kernel.yama.ptrace_scope to 0 or 1, or give the container --cap-add SYS_PTRACE",
              facility);
}

/// Runs in the child, between fork and exec.
void confine(int attached, const sock_fprog &filter, uint64_t fileBytes,
             const std::map<int, int> &descriptors) {
  for (const auto &[number, ours] : descriptors)
    dup2(ours, number);
  setpgid(0, 0);
  const rlimit noCore{0, 0}, fileSize{fileBytes, fileBytes};
  setrlimit(RLIMIT_CORE, &noCore);
  if (fileBytes != RunLimits::none)
    setrlimit(RLIMIT_FSIZE, &fileSize);
  // Without a tracer the filtered calls would fail.
  eventfd_t ignored = 0;
  eventfd_read(attached, &ignored);
  // Some kernels slow filtered processes with speculation barriers unless told not to.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) != 0)
    _exit(filterRefusedStatus);
}

uint64_t residentBytes(pid_t process) {
  uint64_t mapped = 0, resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
  return resident * getpagesize();
}

Seconds cpuTimeSoFar(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0)
    clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// `follow` has a thread to itself, so that it cannot reap a child that is not the workload's.
/// The calling thread meanwhile enforces the limits.
class Tracer {
public:
  Tracer(Interceptor &interceptor, const RunLimits &limits)
      : interceptor(interceptor), limits(limits) {}

  llvm::Expected<TracedRun> follow(const Command &command, const std::map<int, int> &descriptors) {
    CT_CHECK(launch(command, descriptors));
    llvm::Error error = llvm::Error::success();
    int status = 0;
    rusage usage{};
    for (;;) {
      const pid_t thread = wait4(-1, &status, __WALL | __WNOTHREAD, &usage);
      if (thread < 0 && errno == EINTR)
        continue;
      if (thread < 0)
        break;
      stoppedAt = currentTime();
      const std::lock_guard lock(mutex);
      if (WIFSTOPPED(status))
        error = llvm::joinErrors(std::move(error), onStop(thread, status));
      else
        onExit(thread, status, usage);
    }
    if (error)
      return error;
    const std::lock_guard lock(mutex);
    if (run.ending == TracedRun::NotStarted && run.status == filterRefusedStatus)
      return forbidden("seccomp");
    return run;
  }

  /// A stop that we ask for is never passed on. A thread that waits is left alone, since some
  /// system calls would fail.
  void askForSamples() {
    const std::lock_guard lock(mutex);
    for (auto &[id, thread] : threads) {
      std::string status;
      getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
      if (started && llvm::StringRef(status).rsplit(") ").second.starts_with("R") &&
          !std::exchange(thread.isBeingSampled, true))
        syscall(SYS_tkill, id, SIGSTOP);
    }
  }

  void enforceLimits() {
    uint64_t resident = 0;
    Seconds busy{};
    for (const pid_t process : processes()) {
      resident += residentBytes(process);
      busy += cpuTimeSoFar(process);
    }
    const std::lock_guard lock(mutex);
    run.peakMemoryBytes = std::max(run.peakMemoryBytes, resident);
    if (threads.empty())
      return;
    if (resident > limits.memoryBytes)
      end(TracedRun::OutOfMemory);
    else if (interrupted() || elapsed() > limits.seconds * (2 * limits.sharers - 1) ||
             (limits.sharers > 1 && busy > limits.seconds + run.tracingSeconds))
      end(TracedRun::TimedOut);
  }

private:
  struct Thread {
    bool leadsProcess = false, isBeingSampled = false;
    std::optional<Tracee::Undo> toPutBack;
  };

  llvm::Error launch(const Command &command, const std::map<int, int> &descriptors) {
    std::vector<sock_filter> program = stoppingFilter(interceptor.stopsAtReads());
    const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
    const int attached = eventfd(0, EFD_CLOEXEC);
    if (attached < 0)
      return fail("cannot start the workload: {}", std::strerror(errno));
    llvm::Expected<pid_t> child =
        spawn(command, [&] { confine(attached, filter, limits.fileBytes, descriptors); });
    llvm::Error error = child ? attach(*child) : child.takeError();
    eventfd_write(attached, 1);
    close(attached);
    return error;
  }

  llvm::Error attach(pid_t child) {
    if (ptrace(PTRACE_SEIZE, child, nullptr, traceOptions) != 0) {
      kill(child, SIGKILL);
      int status = 0;
      waitpid(child, &status, 0);
      // A child that could not open its folder or streams is gone before we attach.
      if (!WIFEXITED(status))
        return forbidden("ptrace");
      run.ending = TracedRun::NotStarted;
      return llvm::Error::success();
    }
    const std::lock_guard lock(mutex);
    root = child;
    threads[root].leadsProcess = true;
    start = currentTime();
    return llvm::Error::success();
  }

  std::vector<pid_t> processes() {
    const std::lock_guard lock(mutex);
    std::vector<pid_t> leaders;
    for (const auto &[id, thread] : threads)
      if (thread.leadsProcess)
        leaders.push_back(id);
    return leaders;
  }

  /// Stops of several threads overlap each other's work, so this can take off too much.
  Seconds elapsed() const {
    const Seconds all = currentTime() - start;
    return std::max(all - run.tracingSeconds, (all - held) / 20);
  }

  /// Lets a thread go on from a stop at a system call.
  void resume(pid_t id, bool stopsOnReturn) {
    const Seconds here = currentTime() - stoppedAt;
    held += here;
    run.tracingSeconds += here + cost.wall;
    cpuOfOurs += cost.cpu;
    ptrace(stopsOnReturn ? PTRACE_SYSCALL : PTRACE_CONT, id, nullptr, nullptr);
  }

  /// The first ending stands. Processes that we have not met yet are killed at their first stop.
  void end(TracedRun::Ending ending) {
    if (std::exchange(ended, true))
      return;
    run.ending = ending;
    run.seconds = elapsed();
    for (const auto &[id, thread] : threads)
      if (thread.leadsProcess)
        kill(id, SIGKILL);
  }

  void onExit(pid_t id, int status, const rusage &usage) {
    threads.erase(id);
    run.peakMemoryBytes = std::max<uint64_t>(run.peakMemoryBytes, usage.ru_maxrss * 1024);
    if (ended)
      return;
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool crashed = llvm::is_contained({SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}, signal);
    if (crashed || (signal && id == root))
      run.signal = signal;
    if (id != root)
      return;
    run.status = WEXITSTATUS(status);
    run.cpuSeconds = std::max(cpuTimeOf(usage) - cpuOfOurs, cpuTimeOf(usage) / 20);
    end(!started ? TracedRun::NotStarted : signal ? TracedRun::Signalled : TracedRun::Exited);
  }

  llvm::Error onStop(pid_t id, int status) {
    if (ended) {
      kill(id, SIGKILL);
      return llvm::Error::success();
    }
    const auto [entry, isNew] = threads.try_emplace(id);
    Thread &thread = entry->second;
    if (isNew) {
      thread.leadsProcess = tgkill(id, id, 0) == 0;
      run.startedThreads |= !thread.leadsProcess;
    }

    const int event = status >> 16, signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP)
      return onCall(id, thread);
    if (event == PTRACE_EVENT_EXEC)
      onExec(id, thread);
    if (signal == callReturned && thread.toPutBack) {
      Tracee(id).undo(*std::exchange(thread.toPutBack, std::nullopt));
      resume(id, false);
      return llvm::Error::success();
    }
    if (signal == SIGXFSZ && limits.fileBytes != RunLimits::none)
      end(TracedRun::OutputTooLarge);

    const bool isJobControlStop = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    const bool isSample =
        event == 0 && signal == SIGSTOP && std::exchange(thread.isBeingSampled, false);
    if (isSample) {
      const auto [file, offset] = Tracee(id).place();
      ++interceptor.samples[file][offset];
    }
    const long forwarded = event == 0 && signal != callReturned && !isSample ? signal : 0;
    ptrace(isJobControlStop ? PTRACE_LISTEN : PTRACE_CONT, id, nullptr, forwarded);
    return llvm::Error::success();
  }

  llvm::Error onCall(pid_t id, Thread &thread) {
    Tracee tracee(id);
    llvm::Error error = interceptor.beforeCall(tracee);
    if (error || interceptor.hasGivenUp()) {
      end(TracedRun::GivenUp);
      return error;
    }
    thread.toPutBack = tracee.commit();
    resume(id, thread.toPutBack.has_value());
    return llvm::Error::success();
  }

  void onExec(pid_t id, Thread &thread) {
    // A thread that calls exec takes over its leader's id, and its own is never reported again.
    unsigned long former = id;
    ptrace(PTRACE_GETEVENTMSG, id, nullptr, &former);
    if (static_cast<pid_t>(former) != id)
      threads.erase(static_cast<pid_t>(former));
    thread.toPutBack.reset();
    Tracee tracee(id);
    interceptor.afterExec(tracee);
    if (!std::exchange(started, true)) {
      start = currentTime();
      held = run.tracingSeconds = 0s;
      cpuOfOurs = cpuTimeSoFar(id);
    }
  }

  Interceptor &interceptor;
  const RunLimits limits;
  std::mutex mutex;
  std::map<pid_t, Thread> threads;
  pid_t root = 0;
  const StopCost cost = stopCost();
  Instant start, stoppedAt;
  Seconds held{}, cpuOfOurs{};
  bool started = false, ended = false;
  TracedRun run;
};

} // namespace

llvm::Expected<TracedRun> trace(const Command &command, Interceptor &interceptor,
                                const RunLimits &limits, const std::map<int, int> &descriptors) {
  Tracer tracer(interceptor, limits);
  auto following =
      std::async(std::launch::async, [&] { return tracer.follow(command, descriptors); });
  while (following.wait_for(interceptor.wantsSamples() ? sampleInterval : watchInterval) !=
         std::future_status::ready) {
    if (interceptor.wantsSamples())
      tracer.askForSamples();
    tracer.enforceLimits();
  }
  llvm::Expected<TracedRun> run = following.get();
  if (!interrupted())
    return run;
  llvm::consumeError(run.takeError());
  return fail("interrupted");
}

} // namespace ct
