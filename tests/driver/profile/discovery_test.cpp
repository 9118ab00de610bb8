#include "driver/profile/discovery.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("source patterns match any tail of the path within the project") {
  const auto admits = [](const std::string &pattern, const Path &source) {
    return SourceFilter{{pattern}, {}, "/home/test/project"}.admits(source);
  };
  const Path source = "/home/test/project/src/fft/radix.c";
  for (const char *pattern :
       {"*.c", "radix.c", "src/*", "./src/fft/*.c", "fft", "src/", ".", "/home/test/*"})
    CHECK_MESSAGE(admits(pattern, source), pattern);
  for (const char *pattern : {"*.cpp", "adix.c", "bench/*", "test", "*test*"})
    CHECK_MESSAGE(!admits(pattern, source), pattern);
  CHECK(admits("lib/*", "/home/test/lib/a.c"));
  CHECK_FALSE(SourceFilter{{"*.c"}, {"fft"}, "/home/test/project"}.admits(source));
}
