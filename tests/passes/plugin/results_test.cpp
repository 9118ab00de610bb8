#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("rewritten loops give the same bits and errno, also when their arrays overlap") {
  for (int kernel = 0; kernel <= 6; ++kernel) {
    Sample sample("program.c", {"-DKERNEL=" + std::to_string(kernel)});
    sample.plain(asProgram);
    std::string expected = sample.run();
    for (const char *choices :
         {"polly=on polly.tile-1=8  polly.tile-3=32 clone=avx512",
          "polly=on polly.cluster=on polly.innermost=2 polly.register-2=2 polly.vector-width=4",
          "defer-errno=on vector-width=4 pass.loop-vectorize=last"}) {
      CAPTURE(kernel);
      CAPTURE(choices);
      Request request = sample.request(choices);
      std::erase_if(request.boundRecipes[0].recipe,
                    [](const Choice &c) { return c.function != "kernel"; });
      sample.build(request, asProgram);
      CHECK(sample.run() == expected);
    }
  }
}

TEST_CASE("blocking vectorises nests that clang leaves scalar") {
  for (std::string kernel : {"-DKERNEL=0", "-DKERNEL=1", "-DKERNEL=3"}) {
    CAPTURE(kernel);
    Sample sample("program.c", {kernel});
    Request request{{sample.bound({{"polly", "on", "kernel"}})}};
    const char *vectorCode = "@llvm.fmuladd.v2f64";
    CHECK(llvm::StringRef(definitionOf("run", sample.build(request, asText))).count(vectorCode) >
          llvm::StringRef(definitionOf("run", sample.plain(asText))).count(vectorCode));
  }
}

TEST_CASE("errno is not deferred past code that could read it") {
  Folder folder;
  Sample sample(folder.write("roots.c", R"(
    double sqrt(double);
    void report(void);
    void calls(int n, double *v) { while (n--) { v[n] = sqrt(v[n]); report(); } }
    void reads(int n, double *v, int *seen, int *error) {
      while (n--) { v[n] = sqrt(v[n]); seen[n] = *error; }
    }
  )"));
  CHECK((sample.build("defer-errno=on") == sample.plain()));
}

TEST_CASE("Polly leaves a nest whose new bounds would overflow") {
  Sample sample(Path(TEST_SOURCE_DIR) / "kb/corpus/stereo_matching.c");
  sample.plain(asProgram);
  const std::string expected = sample.run();
  for (const char *choices : {"polly=on", "polly=on polly.tiling=off"}) {
    sample.build(sample.request(choices), asProgram);
    CHECK(sample.run() == expected);
  }
}
