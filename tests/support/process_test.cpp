#include "support/process.h"
#include "tests/helpers/checks.h"

#include <csignal>

using namespace ct;
using namespace ct::test;

namespace {
Completion shell(const std::string &script, const Limits &limits = {}) {
  return must(runTool(
      {.arguments = {"sh", "-c", script}, .environment = {{"A", "b"}, {"HOME", ""}}}, limits));
}
} // namespace

TEST_CASE("a tool gets our environment with the changes, and both streams are kept") {
  const Completion completion = shell("echo $A; echo ${HOME-unset} >&2");
  CHECK(completion.succeeded());
  CHECK(completion.output == "b\nunset\n");
}

TEST_CASE("a failure is described by its first error") {
  CHECK(shell("echo note; echo a.c: error: no; echo error 2; exit 1").describe() ==
        "a.c: error: no");
  CHECK(shell("exit 3").describe() == "exit status 3");
  CHECK(shell("kill -SEGV $$").code == SIGSEGV);
  CHECK(must(runTool({{"/no/such/tool"}})).describe() ==
        "/no/such/tool: No such file or directory");
}

TEST_CASE("a tool is stopped at its limits") {
  CHECK(shell("sleep 600", {.seconds = 50ms}).kind == Completion::TimedOut);
  CHECK_FALSE(
      shell("dd if=/dev/zero of=/dev/null bs=200M count=1", {.memoryBytes = 50 << 20}).succeeded());
}

TEST_CASE("a file past the limit is refused") {
  const Folder folder;
  CHECK(messageOf(readFile(folder.write("big", "12345"), 4)).find("limit of 4 bytes") !=
        std::string::npos);
}

TEST_CASE("a failed link is described by the linker's own message") {
  const ct::Completion link{.code = 1,
                            .output = "ld: a.o: in function `f':\na.c: undefined reference to `g'\n"
                                      "clang: error: linker command failed with exit code 1\n"};
  CHECK(link.describe() == "a.c: undefined reference to `g'");
}
