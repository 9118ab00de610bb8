#pragma once

#include "driver/measure/runner.h"
#include "tests/helpers/checks.h"

namespace ct::test {

/// Far longer than any run that is meant to finish.
constexpr Seconds ampleSeconds = 60s;

inline doctest::Contains has(const std::string &part) {
  return doctest::Contains(part.c_str());
}

/// A user's folder whose workload is `./app`, and a folder of private builds.
struct WorkloadFixture {
  Folder user, builds, scratch;
  Workload workload{{"./app"}, user.directory.path()};
  std::unique_ptr<Runner> runner;
  unsigned built = 0;

  static Path executable(const Path &path) {
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  /// Builds C source that may use the usual headers.
  Path compile(const Path &output, const std::string &source, const Arguments &flags = {}) const {
    const Path file = builds.write("source.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                                               "#include <unistd.h>\n" +
                                                   source);
    Command command{{TEST_CLANG, "-w", "-D_GNU_SOURCE", file, "-o", output}};
    command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
    const Completion completion = must(runTool(command));
    REQUIRE_MESSAGE(completion.succeeded(), completion.output);
    return output;
  }

  Path privateBuild(const std::string &source, const Arguments &flags = {}) {
    return compile(builds / std::to_string(++built), source, flags);
  }

  /// Makes `./app` a shell script.
  void app(const std::string &script) const {
    executable(user.write("app", "#!/bin/sh\n" + script));
  }

  Runner &start() {
    runner = must(Runner::create(workload, scratch.directory.path()));
    return *runner;
  }
  void calibrate(const Substitutions &baseline = {}) {
    REQUIRE(must(start().calibrate(baseline, ampleSeconds)).size() == 3);
  }
  doctest::String calibrationError() {
    return messageOf(start().calibrate({}, ampleSeconds)).c_str();
  }

  static doctest::String verdictOf(const std::optional<Refusal> &refusal) {
    return refusal ? (nameOf(refusal->kind) + ": " + refusal->detail).str().c_str() : "accepted";
  }
  doctest::String verdict(const Substitutions &files, Seconds seconds = ampleSeconds) const {
    return verdictOf(must(runner->measure(files, seconds)).refusal);
  }

  /// A candidate for a script. The kernel's exec reports a script's interpreter, so the script is
  /// run by a small program that is substituted like any other.
  Substitutions candidate(const std::string &script) {
    static const Folder shared;
    static const Path launcher = compile(shared / "launcher", R"(
      int main() { execl("/bin/sh", "sh", getenv("CANDIDATE_SCRIPT"), NULL); })");
    setenv("CANDIDATE_SCRIPT", builds.write("candidate.sh", script).c_str(), 1);
    return {{user / "app", launcher}};
  }
  doctest::String verdictOnScript(const std::string &script, Seconds seconds = ampleSeconds) {
    return verdict(candidate(script), seconds);
  }

  /// A shell expression that counts its own uses. It keeps its state in the scratch folder, which
  /// all runs share.
  std::string counter() const {
    const std::string file = scratch / "counter";
    return "$(echo >>" + file + "; wc -l <" + file + ")";
  }
  size_t count() const { return scratch.read("counter").size(); }
};

} // namespace ct::test
