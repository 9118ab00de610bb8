#include "support/interrupt.h"
#include "tests/driver/measure/workload_fixture.h"

#include <csignal>
#include <fstream>
#include <future>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

using namespace ct;
using namespace ct::test;

TEST_CASE_FIXTURE(WorkloadFixture, "a faster candidate with the wrong files is refused") {
  user.write("result", "42\n");
  user.write("input", "data");
  app("sleep 0.02; echo 42 >result");
  calibrate();
  CHECK(verdictOnScript("echo 42 >temporary; mv temporary result") == "accepted");
  CHECK(verdictOnScript("echo 41 >result") ==
        R"(wrong-output: result line 1: expected "42", got "41")");
  CHECK(user.read("result") == "42\n");
  CHECK(verdictOnScript("true") == "wrong-output: result was not written");
  CHECK(verdictOnScript("rm result") == has("result was deleted"));
  CHECK(verdictOnScript("echo 42 >other") == has("other was written in place of result"));
  CHECK(verdictOnScript("echo 42 >result; echo >more") == has("more was written, but not by"));
  CHECK(verdictOnScript("echo 42 >result; rm input") == has("input was deleted, but not by"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "status and streams are compared to the byte") {
  app("echo a >/dev/stderr; echo b >/dev/stderr; printf 'x\\0y'");
  calibrate();
  CHECK(verdictOnScript("printf 'a\\nb\\n' >&2; printf 'x\\0y'") == "accepted");
  CHECK(verdictOnScript("printf 'a\\nb\\n' >&2; printf 'x\\0z'") == has("stdout differs"));
  CHECK(verdictOnScript("printf 'a \\nb\\n' >&2; printf 'x\\0y'") == has("stderr line 1"));
  CHECK(verdictOnScript("printf 'a\\nb' >&2; printf 'x\\0y'") == has("the end of the text"));
  CHECK(verdictOnScript("exit 3") == "wrong-output: the workload exited with status 3");
}

TEST_CASE_FIXTURE(WorkloadFixture, "a file too large to keep is compared to its last byte") {
  app("truncate -s 65M big; echo a >>big");
  calibrate();
  CHECK(verdictOnScript("truncate -s 65M big; echo b >>big") == has("big differs"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a runaway candidate is stopped and named") {
  app("echo 1");
  calibrate();
  CHECK(verdictOnScript("sh -c 'kill -SEGV $$'; exit 1") == has("crashed"));
  CHECK(verdictOnScript("while :; do :; done", 100ms) == has("too-slow"));
  CHECK(verdictOnScript("kill -STOP $$; echo 1", 100ms) == has("too-slow"));
  CHECK(verdictOnScript("yes") == has("wrong-output: the workload wrote more than 16 MB"));
  const Path hog = privateBuild(R"(int main() {
    for (int i = 0; i < 500000; ++i) *(volatile char *)malloc(4096) = 1;
    pause(); })");
  CHECK(verdict({{user / "app", hog}}) == has("out-of-memory"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "the baseline's temporary files raise the size limit") {
  const std::string script = "truncate -s 40M temporary; rm temporary; echo 1";
  app(script);
  calibrate();
  CHECK(verdictOnScript(script) == "accepted");
}

TEST_CASE_FIXTURE(WorkloadFixture, "no process outlives its run") {
  app("setsid sleep 100 & echo $! >" + (scratch / "pid").string());
  must(start().discover(ampleSeconds));
  std::string id, name, state = "Z";
  std::ifstream("/proc/" + llvm::StringRef(scratch.read("pid")).trim().str() + "/stat") >> id >>
      name >> state;
  CHECK(state == "Z");
}

TEST_CASE_FIXTURE(WorkloadFixture, "an interrupt ends the run, and the files are as they were") {
  user.write("data", "precious");
  app("echo x >data; kill -INT $PPID; sleep 100");
  // The flag cannot be lowered again, so it is raised in a process of its own.
  const pid_t child = fork();
  if (child == 0) {
    catchInterrupts();
    _exit(messageOf(start().discover(ampleSeconds)) == "interrupted" ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(user.read("data") == "precious");
}

TEST_CASE_FIXTURE(WorkloadFixture, "an unjudged run says whether it was cut off") {
  app("echo 1");
  CHECK(must(start().runUnjudged(candidate("exit 1"), ampleSeconds)));
  CHECK(!must(runner->runUnjudged(candidate("sleep 100"), 100ms)));
}

TEST_CASE_FIXTURE(WorkloadFixture, "what varies by itself is masked, and the rest still counts") {
  app("echo sum 7; echo time: " + counter() + ".5 s, 12 items");
  calibrate();
  CHECK(runner->masks() ==
        std::vector<std::string>{R"(stdout line 2: "time: <masked> s, 12 items")"});
  CHECK(verdictOnScript("echo sum 7; echo 'time:   1e-3 s, 12 items'") == "accepted");
  CHECK(verdictOnScript("echo sum 7; echo 'time: 1.5 s, 13 items'") == has("stdout line 2"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "the list of masks is capped") {
  app("echo sum 7; seq 25 | sed s/$/." + counter() + "ms/");
  calibrate();
  CHECK(runner->masks().size() == 11);
  CHECK(runner->masks().back() == "and 15 more");
}

TEST_CASE_FIXTURE(WorkloadFixture, "a clock that ticks after calibration refuses nobody") {
  const std::string clock = "echo minute $(cat " + scratch.write("minute", "1").string() + ")";
  app(clock + "; echo sum 7; : " + counter());
  calibrate();
  scratch.write("minute", "2");
  CHECK(verdictOnScript(clock + "; echo sum 7") == "accepted");
  CHECK(count() == 4);
  for (int i = 0; i < 3; ++i)
    CHECK(verdictOnScript(clock + "; echo sum 8") == has("stdout line 2"));
  CHECK(count() == 5);
}

TEST_CASE_FIXTURE(WorkloadFixture, "files with random names are matched in order") {
  const std::string folder = "cd $(mktemp -d XXXXXXXX); ";
  app(folder + "echo 1 >$(mktemp XXXXXXXX); echo 2 >$(mktemp XXXXXXXX)");
  calibrate();
  CHECK(verdictOnScript(folder + "echo 1 >z; echo 2 >a") == "accepted");
  CHECK(verdictOnScript(folder + "echo 2 >z; echo 1 >a") == has("wrong-output"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a workload that proves nothing needs a check") {
  for (const auto &[script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"true", "nothing to compare"},
           {"echo 'Solver v2.1, copyright them'; echo; echo matrix size 192", "beyond a banner"},
           {"echo sum " + counter(), "That could be its result"},
           {"printf 'Running ./app\\nRun on (2 X 2000 MHz CPU s)\\nCPU Caches:\\n  L1 Data 48 KiB "
            "(x1)\\nBM_sort/1024 %d ns 9 ns 20' " +
                counter(),
            "but the labels"},
           {": >empty; : <>app.in", "nothing to compare"},
           {"echo run 1: " + counter() + " ms", "but the labels"},
           {"echo took " + counter() + " >log; echo done", "but the labels"},
           {"seq " + counter(), "the number of lines in stdout differs"},
           {"printf '\\0%d' " + counter() + " >out", "out is binary"},
           {"echo 1; touch $(seq " + counter() + ")", "comes and goes"}}) {
    user.write("app.in", "input");
    app(script);
    workload.check = "";
    const doctest::String message = calibrationError();
    CHECK(message == has(cause));
    CHECK(message == has("--check"));
    workload.check = "true";
    CHECK(calibrationError() == "");
  }
}

TEST_CASE_FIXTURE(WorkloadFixture, "an echoed argument is no evidence") {
  app("echo n = $1; echo took " + counter() + " ms");
  workload.command.emplace_back("1000");
  CHECK(calibrationError() == has("nothing to compare"));
  app("echo n = $1");
  CHECK(calibrationError() == has("nothing to compare"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "lines that only change order are compared as a multiset") {
  const auto parts = [](const std::string &order) {
    return "echo start; printf 'part %s\\n' " + order + "; echo end";
  };
  app("if [ $((" + counter() + " % 2)) = 0 ]; then " + parts("1:10 2:20 3:30") + "; else " +
      parts("2:20 1:10 3:30") + "; fi");
  calibrate();
  CHECK(verdictOnScript(parts("3:30 1:10 2:20")) == "accepted");
  for (const char *wrong : {"1:10 2:21 3:30", "1:20 2:10 3:30", "1:10 1:10 3:30", "1:10 2:20"})
    CHECK(verdictOnScript(parts(wrong)) == has("wrong-output"));
  CHECK(verdictOnScript("echo end; printf 'part %s\\n' 1:10 2:20 3:30; echo start") ==
        has("wrong-output"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a refusal over a time that seemed fixed says how to go on") {
  app("echo sum 7; echo took 0.1 s");
  calibrate();
  CHECK(verdictOnScript("echo sum 7; echo took 0.0 s") == has("name it with --ignore or --metric"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a rate is refused as a metric") {
  app("echo sum 7; echo 90 requests per second");
  workload.metric = "([0-9]+) requests";
  CHECK(calibrationError() == has("matches a rate"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "the check sees the candidate and the files that it wrote") {
  user.write("out", "good");
  app("echo good >out; seq " + counter() + " >>out");
  workload.check = "grep good out && ./app && echo >litter";
  calibrate();
  CHECK(runner->masks() == std::vector<std::string>{"out: all of it"});
  CHECK(runner->checkSeconds() > 0s);
  const auto check = [&](const std::string &script) {
    return verdictOf(must(runner->check(candidate(script), ampleSeconds)));
  };
  CHECK(check("echo good >out") == "accepted");
  CHECK(check("echo bad >out") == "check-failed: --check exited with status 1");
  CHECK(check("set -C; echo good >>out; mkdir " + (scratch / "once").string()) ==
        has("check-failed"));
  CHECK(!isFile(user / "litter"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "the metric is summed over both streams and not compared") {
  app("echo 'time:  1.5 s'; echo 'time: 2 s' >&2; echo sum 7");
  workload.metric = "time: *([0-9.]+)";
  calibrate();
  CHECK(must(runner->measure({}, ampleSeconds)).score == 3.5);
  const Measurement faster = must(runner->measure(
      candidate("echo 'time: 0.25 s'; echo 'time: 1 s' >&2; echo sum 7"), ampleSeconds));
  CHECK(verdictOf(faster.refusal) == "accepted");
  CHECK(faster.score == 1.25);
  CHECK(verdictOnScript("echo 'time: 0 s'; echo 'time: 0 s' >&2; echo sum 7") == has("--metric"));
  app("echo time: 1.5");
  CHECK(calibrationError() == has("but the labels"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "ignored text may come and go") {
  app("seq " + counter() + " | sed 's/^/progress /'; echo sum 7");
  workload.ignore = {"^progress.*\\n"};
  calibrate();
  CHECK(verdictOnScript("echo sum 7") == "accepted");
  CHECK(verdictOnScript("echo progress; echo sum 8") == has("wrong-output"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "each run gets its input, its preparation and no tuning hook") {
  setenv("CLANG_TUNE_RUN", "./app", 1);
  app("cat - prepared; rm prepared; echo ${CLANG_TUNE_RUN-unset}");
  workload.input = user.write("input", "5\n");
  workload.prepare = "echo 6 >prepared; echo >litter";
  calibrate();
  CHECK(verdictOnScript("printf '5\\n6\\nunset\\n'; rm prepared") == "accepted");
  CHECK(verdictOnScript("printf '5\\n6\\nunset\\n'") == has("prepared was not deleted"));
  CHECK(!isFile(user / "litter"));
  unsetenv("CLANG_TUNE_RUN");
}

TEST_CASE_FIXTURE(WorkloadFixture, "--output compares a file whose writing we do not see") {
  const std::string file = scratch / "unseen";
  app("echo 1 >" + file);
  workload.outputs = {file};
  calibrate();
  CHECK(verdictOnScript("echo 2 >" + file) == has("unseen line 1"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "bad input gets its cause and its fix") {
  const auto error = [&](Seconds seconds = ampleSeconds) -> doctest::String {
    auto created = Runner::create(workload, scratch.directory.path());
    if (!created)
      return messageOf(std::move(created)).c_str();
    const std::string message = messageOf((*created)->discover(seconds));
    return (message.empty() ? messageOf((*created)->calibrate({}, seconds)) : message).c_str();
  };
  CHECK(error() == has("./app could not be started: no such file or directory; build it"));
  user.write("app", "");
  CHECK(error() == has("permission denied"));
  app("echo first >&2; echo no input >&2; exit 2");
  CHECK(error() == has(R"(./app fails: it exited with status 2: "no input")"));
  app("sleep 100");
  CHECK(error(100ms) == has("raise --budget"));

  app("echo 1");
  const Workload good = workload;
  const auto errorWith = [&](auto Workload::*option, const auto &value) {
    workload = good;
    workload.*option = value;
    return error();
  };
  CHECK(errorWith(&Workload::command, Arguments{}) == has("after --"));
  CHECK(errorWith(&Workload::directory, user / "none") == has("does not exist"));
  CHECK(errorWith(&Workload::input, user / "none") == has("--stdin"));
  CHECK(errorWith(&Workload::prepare, "exit 4") == has("--prepare exited with status 4"));
  CHECK(errorWith(&Workload::check, "false") == has("--check fails on the untuned program"));
  CHECK(errorWith(&Workload::ignore, Arguments{"("}) == has("--ignore '(' is not a regular"));
  CHECK(errorWith(&Workload::metric, "time") == has("--metric 'time' has no group"));
  CHECK(errorWith(&Workload::metric, "time (.*)") == has("matches no time"));
  CHECK(errorWith(&Workload::outputs, std::vector{user / "none"}) == has("--output none"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a machine that forbids ptrace is named as the cause") {
  app("echo 1");
  start();
  // A filter binds only the thread that installs it, and those that it starts.
  auto message = std::async(std::launch::async, [&] {
    sock_filter program[] = {{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                             {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_ptrace},
                             {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM},
                             {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}};
    const sock_fprog filter{std::size(program), program};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    return messageOf(runner->discover(ampleSeconds));
  });
  CHECK(message.get().c_str() == has("ptrace is forbidden"));
}
