#include "runtime/abi.h"
#include "tests/helpers/units.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ct::test {
namespace {

/// CTest reports this status as a skip.
void skipUnlessEventsCanBeCounted() {
  perf_event_attr attributes = {};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_PAGE_FAULTS;
  attributes.exclude_kernel = 1;
  const long descriptor = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
  if (descriptor < 0) {
    std::puts("perf_event_open is forbidden here");
    std::exit(77);
  }
  close(static_cast<int>(descriptor));
}

/// Lets the real PAPI and libpfm4 work on any machine: the kernel's generic events pass for a known
/// CPU's, and every hardware event counts page faults.
const char *const pretendPmu = R"(
  #define _GNU_SOURCE
  #include <dlfcn.h>
  #include <linux/perf_event.h>
  #include <perfmon/pfmlib.h>
  #include <sys/syscall.h>
  #define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
  int pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t *info) {
    const int status = REAL(pfm_get_pmu_info)(pmu, info);
    if (pmu == PFM_PMU_PERF_EVENT) info->type = PFM_PMU_TYPE_CORE;
    return status;
  }
  long redirect(long, long, long, long, long, long, long) __asm__("syscall");
  long redirect(long number, long a, long b, long c, long d, long e, long f) {
    struct perf_event_attr event;
    if (number == SYS_perf_event_open && ((struct perf_event_attr *)a)->type == PERF_TYPE_HARDWARE) {
      __builtin_memset(&event, 0, sizeof event);
      __builtin_memcpy(&event, (void *)a, PERF_ATTR_SIZE_VER0);
      event.size = sizeof event;
      event.type = PERF_TYPE_SOFTWARE;
      event.config = PERF_COUNT_SW_PAGE_FAULTS;
      a = (long)&event;
    }
    return REAL(syscall)(number, a, b, c, d, e, f);
  })";

struct Pmu : Units {
  Pmu() {
    skipUnlessEventsCanBeCounted();
    clang({"-shared", "-fPIC", "-o", "pmu.so", write("pmu.c", pretendPmu)});
  }

  /// An empty list leaves the default.
  void runCounting(const std::string &events) const {
    // On a CPU that libpfm4 knows, PAPI would try that CPU's events, which a virtual machine lacks.
    runApp({{"LD_PRELOAD", *this / "pmu.so"},
            {"LIBPFM_FORCE_PMU", "perf"},
            {runtime::eventsVariable, events}});
  }
};

const char *const bothLibraries =
    "perf::TASK-CLOCK,PAPI_NONE,PAPI_FAULTS=perf::PAGE-FAULTS,perf::PAGE-FAULTS,X=unknown";

} // namespace

TEST_CASE_FIXTURE(Units, "counts survive threads, forks, exec without environment and a kill") {
  link({counted("a.c", R"(
    #include <pthread.h>
    #include <signal.h>
    #include <sys/wait.h>
    #include <unistd.h>
    void *work(void *unused) { return 0; }
    int main(int argc, char **argv) {
      work(0);
      if (argc > 1) return 0;
      pthread_t thread;
      pthread_create(&thread, 0, work, 0);
      pthread_join(thread, 0);
      if (!fork()) { work(0); _exit(0); }
      wait(0);
      if (!fork()) { chdir("/"); execle("/proc/self/exe", "app", "again", (char *)0, (char *[]){0}); }
      wait(0);
      work(0);
      raise(SIGKILL);
    })")});
  CHECK(run({"./app"}).kind == Completion::Signalled);
  CHECK(callsOf(profile("a.c"), "work") == 5);
}

TEST_CASE_FIXTURE(Units, "a shared library keeps its counts when it is unloaded") {
  link({counted("lib.c", "void work(void) {}", {"-fPIC"}), "-shared", "-fPIC"}, "lib.so");
  clang({"-o", "app", write("main.c", R"(
    #include <dlfcn.h>
    int main(void) {
      for (int i = 0; i < 3; ++i) {
        void *library = dlopen("./lib.so", RTLD_NOW);
        ((void (*)(void))dlsym(library, "work"))();
        dlclose(library);
      }
    })")});
  runApp();
  CHECK(callsOf(profile("lib.c"), "work") == 3);
}

TEST_CASE_FIXTURE(Units, "the program sees nothing of counting, even when it fails") {
  link({counted("a.c", R"(
    #include <errno.h>
    #include <unistd.h>
    void early(void) {}
    __attribute__((section(".preinit_array"), used)) static void (*first)(void) = early;
    int lowestFree;
    static void probe(void) { close(lowestFree = dup(2)); }
    __attribute__((section(".preinit_array"), used)) static void (*second)(void) = probe;
    int main(void) { return errno != 0 || dup(2) != lowestFree; })")});
  const Arguments withoutEvents = {"env", std::string(runtime::eventsVariable) + "=", "./app"};
  CHECK(run(withoutEvents).succeeded());
  CHECK(callsOf(profile("a.c"), "early") == 1);

  std::filesystem::remove(countsPath("a.c"));
  CHECK(run({"sh", "-c", "ulimit -f 0; ./app"}).succeeded());
  std::filesystem::create_directory(countsPath("a.c"));
  runApp();
  CHECK(readHardwareCounters(directory.path()).empty());
}

TEST_CASE_FIXTURE(Pmu, "PAPI and libpfm4 count events, in threads and forks, over all runs" *
                           doctest::test_suite("pmu")) {
  link({counted("a.c", R"(
    #include <pthread.h>
    #include <sys/mman.h>
    #include <sys/wait.h>
    #include <unistd.h>
    void *touch(void *unused) {
      for (int i = 0; i < 1000; ++i)
        *(char *)mmap(0, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) = 1;
      return 0;
    }
    int main(void) {
      pthread_t thread;
      pthread_create(&thread, 0, touch, 0);
      pthread_join(thread, 0);
      if (fork()) wait(0); else touch(0);
    })")});
  runCounting(bothLibraries);
  runCounting(bothLibraries);
  const auto counters = readHardwareCounters(directory.path());
  REQUIRE(counters.size() == 3);
  CHECK(counters.contains("perf::TASK-CLOCK"));
  for (const char *name : {"perf::PAGE-FAULTS", "PAPI_FAULTS"}) {
    CHECK(counters.at(name) >= 4000);
    CHECK(counters.at(name) < 6000);
  }
}

TEST_CASE_FIXTURE(Pmu, "with a PMU the presets are counted unasked, and exec inherits no event" *
                           doctest::test_suite("pmu")) {
  link({counted("a.c", R"(
    #include <stdlib.h>
    int main(void) { return system("! ls -l /proc/self/fd | grep perf_event"); })")});
  runCounting("");
  const auto counters = readHardwareCounters(directory.path());
  CHECK(counters.contains("PAPI_TOT_INS"));
  CHECK(counters.contains("PAPI_BR_MSP"));
}

TEST_CASE_FIXTURE(Pmu, "descriptors that the program has taken over are not read" *
                           doctest::test_suite("pmu")) {
  link({counted("a.c", R"(
    #include <fcntl.h>
    #include <unistd.h>
    int main(void) {
      const int file = open("a.c", O_RDONLY);
      for (int i = 3; i < 64; ++i) dup2(file, i);
    })")});
  runCounting(bothLibraries);
  CHECK(readHardwareCounters(directory.path()).empty());
}

} // namespace ct::test
