#include "driver/measure/heats.h"
#include "driver/measure/metric_watch.h"
#include "tests/driver/measure/workload_fixture.h"

#include <random>

using namespace ct;
using namespace ct::test;

TEST_CASE("only one busy thread that needs nothing to itself shares a core") {
  const Step busy{.run = {.seconds = 100ms, .cpuSeconds = 98ms, .peakMemoryBytes = 1 << 20}};
  const auto sharesAfter = [&](auto change) {
    Step step = busy;
    change(step);
    return static_cast<bool>(sharingFor({step}));
  };
  CHECK(sharesAfter([](Step &) {}));
  CHECK(!sharesAfter([](Step &step) { step.run.cpuSeconds = 50ms; }));
  CHECK(!sharesAfter([](Step &step) { step.run.cpuSeconds = 190ms; }));
  CHECK(!sharesAfter([](Step &step) { step.run.startedThreads = true; }));
  CHECK(!sharesAfter([](Step &step) { step.usesSharedThings = true; }));
  CHECK(!sharesAfter([](Step &step) { step.run.peakMemoryBytes = uint64_t{1} << 50; }));
}

TEST_CASE_FIXTURE(WorkloadFixture, "threads, and locks on the user's files, are noticed") {
  user.write("lock", "");
  const auto stepOf = [&](const std::string &script) {
    app(script);
    return must(must(Launcher::create(workload, scratch.directory.path()))
                    ->launch({}, Launcher::RunOnly, {ampleSeconds}))
        .workload.value_or(Step());
  };
  CHECK(stepOf("exec 3<lock; flock 3").usesSharedThings);
  CHECK(!stepOf("exec 3>own; flock 3").usesSharedThings);
  CHECK(stepOf("python3 -c 'import threading; threading.Thread().start()'").run.startedThreads);
  CHECK(!stepOf("true | true").run.startedThreads);
}

TEST_CASE_FIXTURE(WorkloadFixture, "runs in a heat share one core, but no files") {
  const std::string source = R"(#include <sched.h>
    int main() {
      FILE *log = fopen(LOG, "a"), *result = fopen("result", "wx");
      cpu_set_t cores;
      sched_getaffinity(0, sizeof cores, &cores);
      fprintf(log, "%d:%d ", CPU_COUNT(&cores), sched_getcpu());
      fprintf(result, "%d", VALUE);
    })";
  const std::string log = "-DLOG=\"" + (scratch / "log").string() + '"';
  compile(user / "app", source, {log, "-DVALUE=1"});
  const Substitutions wrong{{user / "app", privateBuild(source, {log, "-DVALUE=2"})}};
  calibrate();
  scratch.write("log", "");
  const std::vector<Measurement> runs = must(
      runner->measureTogether({{{}, ampleSeconds}, {{}, ampleSeconds}, {{}, ampleSeconds}}, 3));
  for (const Measurement &run : runs)
    CHECK((!run.refusal && run.score > 0));
  const std::string all = scratch.read("log"), first = all.substr(0, all.find(' ') + 1);
  CHECK((first.starts_with("1:") && all == first + first + first));
  CHECK(verdictOf(must(runner->measureTogether({{{}, ampleSeconds}, {wrong, ampleSeconds}}, 2))[1]
                      .refusal) == has("result line 1"));
}

TEST_CASE("a metric that rises as runs get shorter is noticed, and no other") {
  std::mt19937 random(1);
  const auto noticed = [&](auto metricOf, auto wallOf) {
    MetricWatch watch;
    bool ever = false;
    for (int run = 0; run < 200; ++run) {
      const double work = (run % 2 ? 1 : 0.7) * std::lognormal_distribution(0.0, 0.05)(random);
      watch.add({{"app", std::to_string(run % 2)}}, metricOf(work), Seconds(wallOf(work, run % 2)));
      ever |= watch.runsAgainstTime();
    }
    return ever;
  };
  const auto time = [](double work) { return work; };
  const auto withSetUp = [&](double work, int) {
    return work + std::lognormal_distribution(0.0, 0.05)(random);
  };
  CHECK(noticed([](double work) { return 100 / work; }, withSetUp));
  CHECK(!noticed(time, withSetUp));
  CHECK(
      !noticed(time, [&](double, int) { return std::lognormal_distribution(0.0, 0.05)(random); }));
  // A benchmark library gives the faster build twice the rounds.
  CHECK(!noticed(time, [](double work, int build) { return work * (build ? 1 : 2); }));
}
