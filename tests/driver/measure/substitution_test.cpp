#include "tests/driver/measure/workload_fixture.h"

#include <algorithm>

using namespace ct;
using namespace ct::test;

namespace {

std::string printing(int number) {
  return "int main() { printf(\"" + std::to_string(number) + "\\n\"); }";
}

long timesListed(const Runner::Discovery &discovery, const Path &file, const Path &program) {
  return std::ranges::count_if(discovery.loaded, [&](const LoadedFile &loaded) {
    return loaded.file == file && loaded.program == program;
  });
}

} // namespace

TEST_CASE_FIXTURE(WorkloadFixture, "a program is substituted however it is started") {
  const std::string original = must(readFile(compile(user / "app", printing(0))));
  const Path right = privateBuild(printing(1)), wrong = privateBuild(printing(2), {"-static"});
  std::filesystem::create_symlink("app", user / "alias");
  executable(user.write("interpreted", "#!" + (user / "app").string() + "\n"));
  for (const Arguments &command :
       std::vector<Arguments>{{"./app"},
                              {"env", "-i", "./alias"},
                              {"sh", "-c", "PATH=/none:$PWD:$PATH; app | cat"},
                              {"./interpreted"}}) {
    CAPTURE(command.back());
    workload.command = command;
    calibrate({{user / "app", right}});
    CHECK(verdict({{user / "app", right}}) == "accepted");
    CHECK(verdict({{user / "app", wrong}}) ==
          R"(wrong-output: stdout line 1: expected "1", got "2")");
  }
  CHECK(user.read("app") == original);
}

TEST_CASE_FIXTURE(WorkloadFixture, "a library is found and substituted") {
  const Arguments shared{"-shared", "-fPIC"};
  const Path library = compile(user / "libvalue.so", "int value() { return 1; }", shared);
  SUBCASE("through $ORIGIN, in a program that is substituted too") {
    compile(user / "app", R"(int value(); int main() { printf("%d\n", value()); })",
            {"-L" + user.directory.path().string(), "-lvalue", "-Wl,-rpath,$ORIGIN"});
  }
  SUBCASE("through dlopen") {
    compile(user / "app", R"(#include <dlfcn.h>
      int main() {
        int (*value)() = dlsym(dlopen("./libvalue.so", RTLD_NOW), "value");
        printf("%d\n", value());
      })");
  }
  workload.command = {"sh", "-c", "env -i ./app; ./app"};
  const Runner::Discovery discovery = must(start().discover(ampleSeconds));
  CHECK(timesListed(discovery, user / "app", user / "app") == 1);
  CHECK(timesListed(discovery, library, user / "app") == 1);
  CHECK(timesListed(discovery, "/etc/ld.so.cache", user / "app") == 0);

  std::filesystem::copy_file(user / "app", builds / "app");
  calibrate();
  CHECK(verdict({{user / "app", builds / "app"}}) == "accepted");
  CHECK(verdict({{user / "app", builds / "app"},
                 {library, privateBuild("int value() { return 2; }", shared)}}) ==
        has(R"(got "2")"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "a substituted program sees the user's path as its own") {
  compile(user / "app", R"(int main(int count, char **arguments) {
    printf("%s %s\n", arguments[0], realpath("/proc/self/exe", NULL)); })");
  std::filesystem::copy_file(user / "app", builds / "app");
  calibrate();
  CHECK(verdict({{user / "app", builds / "app"}}) == "accepted");
}

TEST_CASE_FIXTURE(WorkloadFixture, "a candidate that never ran is refused") {
  app("echo 1");
  const Substitutions unused{{user.write("other", ""), "/bin/true"}};
  calibrate();
  CHECK(verdict(unused) == has("not-loaded: the workload never loaded"));
  CHECK(messageOf(start().calibrate(unused, ampleSeconds)).c_str() == has("--program"));
}

TEST_CASE_FIXTURE(WorkloadFixture, "threads are followed, and signals reach their handlers") {
  const std::string source = R"(#include <pthread.h>
    #include <signal.h>
    volatile int seen;
    void handle(int signal) { seen = VALUE; }
    void *work(void *name) { FILE *file = fopen(name, "w"); fprintf(file, "%d", seen); fclose(file); }
    void *leave(void *unused) { execl("/bin/true", "true", NULL); }
    int main() {
      signal(SIGUSR1, handle);
      raise(SIGUSR1);
      pthread_t a, b;
      pthread_create(&a, NULL, work, "a");
      pthread_create(&b, NULL, work, "b");
      pthread_join(a, NULL);
      pthread_join(b, NULL);
      pthread_create(&a, NULL, leave, NULL);
      pause();
    })";
  compile(user / "app", source, {"-DVALUE=1", "-pthread"});
  calibrate();
  CHECK(verdict({{user / "app", privateBuild(source, {"-DVALUE=2", "-pthread"})}}) ==
        has(R"(line 1: expected "1", got "2")"));
  CHECK(!isFile(user / "a"));
  CHECK(!isFile(user / "b"));
}
