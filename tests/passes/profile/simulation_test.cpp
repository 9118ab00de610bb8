#include "tests/helpers/units.h"

#include <llvm/ADT/StringExtras.h>

namespace ct::test {
namespace {

struct Simulation : Units {
  Events simulated(llvm::StringRef source) const {
    profileProgram("a.c", source);
    return readSimulatedCounters(directory.path(), 0);
  }

  /// Of the uninstrumented -O0 program, with the simulation's first two cache levels.
  Events cachegrind() const {
    clang({"-O0", "a.c", "-o", "plain"});
    REQUIRE(run({"valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes",
                 "--D1=32768,8,64", "--I1=32768,8,64", "--LL=1048576,8,64",
                 "--cachegrind-out-file=totals", "./plain"})
                .succeeded());
    const std::string text = read("totals");
    const auto wordsAfter = [&](llvm::StringRef label) {
      return llvm::to_vector(
          llvm::split(llvm::StringRef(text).split(label).second.split('\n').first.trim(), " "));
    };
    Events events;
    for (const auto [name, count] : llvm::zip(wordsAfter("events:"), wordsAfter("summary:")))
      events[name.str()] = std::stod(count.str());
    return events;
  }
};

auto near(double value) {
  return doctest::Approx(value).epsilon(0.08);
}

} // namespace

TEST_CASE_FIXTURE(Simulation, "the simulation agrees with cachegrind") {
  Events ours = simulated(R"(
    static int small[1 << 16], large[1 << 20], sum;
    int main(void) {
      unsigned long state = 1;
      for (int i = 0; i < 6000000; ++i) {
        state = state * 6364136223846793005 + 1;
        large[state >> 44] = i;
        if (state >> 33 & 1) sum += small[state >> 40 & 0xffff];
      }
    })");
  Events theirs = cachegrind();
  for (const auto &[name, count] : {std::pair("L1_LDM", theirs["D1mr"]),
                                    {"L1_STM", theirs["D1mw"]},
                                    {"L2_DCM", theirs["DLmr"] + theirs["DLmw"]},
                                    {"BR_MSP", theirs["Bcm"]}}) {
    MESSAGE(std::string(name), ": ", ours[name] / count, " of cachegrind's");
    CHECK(ours[name] == near(count));
  }
}

TEST_CASE_FIXTURE(Simulation, "pages beyond the TLB's reach miss, in forks and threads too") {
  Events events = simulated(R"(
    #include <pthread.h>
    #include <sys/wait.h>
    #include <unistd.h>
    static volatile char pages[4096][4096];
    void *walk(void *unused) {
      for (int i = 0; i < 10 * 4096; ++i) pages[i % 4096][0];
      return 0;
    }
    int main(void) {
      pthread_t thread;
      pthread_create(&thread, 0, walk, 0);
      pthread_join(thread, 0);
      if (fork()) wait(0); else walk(0);
    })");
  CHECK(events["TLB_DM"] == near(2 * 10 * 4096));
}

TEST_CASE_FIXTURE(Simulation, "patterns of branches and of switch cases are learnt") {
  Events events = simulated(R"(
    volatile int sum;
    int main(void) {
      for (int i = 0; i < 100000; ++i) {
        if (i % 3) ++sum;
        switch (i % 4) { case 0: ++sum; break; case 1: --sum; break; case 2: sum = 0; }
      }
    })");
  CHECK(events["BR_MSP"] > 0);
  CHECK(events["BR_MSP"] < 1000);
}

TEST_CASE_FIXTURE(Simulation, "code without probes gives no simulated counters") {
  simulate = false;
  CHECK(simulated("volatile int a[99999]; int main() { for (int i = 0; i < 99999; ++i) a[i]; }")
            .empty());
}

} // namespace ct::test
