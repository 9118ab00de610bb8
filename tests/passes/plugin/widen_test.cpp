#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

namespace {

const std::string driver = R"(
  #include <errno.h>
  #include <math.h>
  #include <stdio.h>
  #include <sys/mman.h>
  #define KEPT __attribute__((noinline))
  KEPT void kernel(int n, float *a, float *b, float *c);
  float data[3][500];
  KEPT void show(int n, float *a, float *b, float *c) {
    errno = 0;
    kernel(n, a, b, c);
    double sum = errno;
    for (int i = 0; i < 1500; i++)
      sum = sum / 2 + (isfinite(data[i / 500][i % 500]) ? data[i / 500][i % 500] : 7) * (i % 11);
    for (int i = 0; i < n; i++)
      printf("%a ", isnan(a[i]) ? 0 : a[i]);
    printf("%a %d\n", sum, errno);
  }
  int main(void) {
    // Reading before the start or past the end of this one faults.
    char *pages = mmap(0, 3 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE);
    float *fenced = (float *)(pages + 4096);
    for (volatile int n = 0; n < 150; n += 1 + n / 4)
      for (volatile int shift = -2; shift <= 2; shift++) {
        for (int i = 0; i < 1500; i++)
          fenced[i % 1024] = data[i / 500][i % 500] = i * 37 % 101 / 50.0f - 0.1f;
        show(n, data[0], shift < 0 ? fenced : fenced + 1024 - n, data[2]);
        show(n, data[0] + 2, data[0] + 2 + shift, data[2]);
        show(n, data[0], data[1], data[0] + n / 2);
      }
  })";

/// Checks that it computes what clang's build does, and returns the remarks on its loops.
std::string remarksOn(const std::string &body) {
  CAPTURE(body);
  const Folder folder;
  const Sample sample(folder.write(
      "a.c", driver + "void kernel(int n, float *a, float *b, float *c) {" + body + "}"));
  sample.plain(asProgram);
  const std::string expected = sample.run();
  Request request{{sample.bound({{"widen", "on", "kernel"}})}};
  request.boundRecipes[0].pinsArithmetic = true;
  const Completion completion =
      sample.compile(request, {"-Rpass=clang-tune", "-fno-caret-diagnostics", "-lm"});
  REQUIRE_MESSAGE(completion.succeeded(), completion.output);
  CHECK((sample.run() == expected));
  return completion.output;
}

} // namespace

TEST_CASE("a widened nest keeps its bits and its errno, and reads only what the original reads") {
  for (const char *body :
       {// A sum, with a test for the border.
        "for (int x = 0; x < n; x++) { float s = 0; for (int k = -n / 9; k <= n / 9; k++)"
        "  if (x + k >= 0 && x + k < n) s += b[x + k] * c[k + n]; a[x] = s; }",
        // Inner loops that end at different times.
        "for (int x = 0; x < n; x++) { a[x] = 1; for (int k = 0; k < n - x; k++) a[x] += c[k] * "
        "b[x + k]; }",
        "for (int x = 0; x < n; x++) { float s = b[x]; int k = 0; while (k < 30 && s < 9) s = s * "
        "s + c[k++]; a[x] = k; }",
        // An argmin over rows that are packed.
        "for (int x = 0; x < n; x++) { float least = 99; for (int r = 0; r < n; r++) { float s = 0;"
        "  for (int k = 0; k < n % 4 + 2; k++) s += fabsf(c[2 * x + k] - c[r + k]) + b[r];"
        "  if (s < least) least = s, a[x] = r; } }",
        // A sum that some iterations skip.
        "float all = 0; for (int x = 0; x < n; x++) { if (c[x] < 0.5f) continue; float s = b[x];"
        "  all += 1 / sqrtf(s * s * s * s + 1) / (s * s + 2) / (s + 3) + s * (s + 4) * (s + 5); } "
        "a[0] = all;",
        // A sum over the outer loop, and calls that set errno.
        "float all = 0; for (int x = 0; x < n; x++) { float s = 0; for (int k = 0; k < n; k++) s "
        "+= b[x] * c[k] * c[k];"
        "  all += s; a[x] = expf(s) + logf(s) + sqrtf(c[x]); } a[0] = all;"})
    CHECK(has(remarksOn(body), "widened to"));
}

TEST_CASE("a loop that cannot be widened is told why") {
  CHECK(has(remarksOn("for (int x = 2; x < n; x++) a[x] = a[x - 2] * b[x];"), "not widened"));
  CHECK(has(remarksOn("for (int x = 0; x < n; x++) { if (b[x] < 0) break; a[x] = b[x]; }"),
            "left early"));
  CHECK(has(remarksOn("for (int x = 0; x < n; x++) a[x] = printf(\"%d\", x);"), "it calls printf"));
}
