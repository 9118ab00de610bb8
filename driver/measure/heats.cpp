#include "driver/measure/heats.h"

#include <future>
#include <latch>
#include <sched.h>
#include <unistd.h>

namespace ct {
namespace {

std::vector<int> allowedCores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed))
      cores.push_back(core);
  return cores;
}

/// The threads and processes that this thread starts stay there too.
void pinTo(int core) {
  cpu_set_t one{};
  CPU_SET(core, &one);
  sched_setaffinity(0, sizeof one, &one);
}

} // namespace

Sharing sharingFor(const std::vector<Step> &runs) {
  // More on one core crowd its caches, and more cores the memory bus.
  constexpr size_t mostPerCore = 4, mostCores = 4;
  constexpr Seconds severalTurns = 10ms;
  double busiest = 0;
  uint64_t peakBytes = 1;
  for (const Step &step : runs) {
    if (step.usesSharedThings || step.run.startedThreads || step.run.cpuSeconds < severalTurns)
      return {};
    busiest = std::max(busiest, step.run.cpuSeconds / step.run.seconds);
    peakBytes = std::max(peakBytes, step.run.peakMemoryBytes);
  }
  const size_t fit = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 4 / peakBytes;
  if (busiest < 0.85 || busiest > 1.15 || fit < 2)
    return {};
  const size_t cores = std::min({allowedCores().size(), mostCores, fit / 2});
  return {cores, std::min(mostPerCore, fit / std::max<size_t>(cores, 1))};
}

llvm::Expected<std::vector<Launch>> launchHeats(
    size_t count, size_t runsPerCore,
    llvm::function_ref<llvm::Expected<Launch>(size_t, const std::function<void()> &)> launch) {
  const std::vector<int> cores = allowedCores();
  std::latch ready(static_cast<ptrdiff_t>(count));
  std::vector<std::future<llvm::Expected<Launch>>> running;
  running.reserve(count);
  for (size_t index = 0; index < count; ++index)
    running.push_back(std::async(std::launch::async, [&, index] {
      pinTo(cores[index / runsPerCore % cores.size()]);
      bool hasArrived = false;
      const std::function<void()> arrive = [&] {
        if (!std::exchange(hasArrived, true))
          ready.arrive_and_wait();
      };
      llvm::Expected<Launch> result = launch(index, arrive);
      arrive();
      return result;
    }));
  std::vector<Launch> launches(count);
  std::optional<std::string> problem;
  for (size_t index = 0; index < count; ++index)
    if (llvm::Error error = running[index].get().moveInto(launches[index]))
      problem = llvm::toString(std::move(error));
  if (problem)
    return fail("{}", *problem);
  return launches;
}

} // namespace ct
