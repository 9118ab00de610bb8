#pragma once

#include "passes/ir/frontend.h"
#include "passes/profile/profile.h"
#include "support/process.h"
#include "tests/helpers/checks.h"

#include <llvm/IR/Module.h>

namespace ct::test {

/// Takes small sources through the real front end, instrumentation and runtime.
struct Units : Folder {
  llvm::LLVMContext context;
  bool simulate = true;

  Completion run(Arguments arguments, Environment environment = {}) const {
    return must(runTool({std::move(arguments), directory.path(), std::move(environment)}));
  }

  void clang(Arguments arguments, const Arguments &more = {}) const {
    arguments.insert(arguments.begin(), TEST_CLANG);
    llvm::append_range(arguments, more);
    const Completion completion = run(arguments);
    REQUIRE_MESSAGE(completion.succeeded(), completion.output);
  }

  std::string bitcodePath(const std::string &name) const { return *this / (name + ".bc"); }
  std::string countsPath(const std::string &name) const { return *this / (name + ".counts"); }

  void frontEnd(const std::string &name, llvm::StringRef source, const Arguments &flags) const {
    clang({"-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", write(name, source), "-o",
           bitcodePath(name)},
          flags);
  }

  std::unique_ptr<llvm::Module> load(const std::string &name) {
    return must(readBitcode(bitcodePath(name), context));
  }

  std::unique_ptr<llvm::Module> module(const std::string &name, llvm::StringRef source,
                                       const Arguments &flags = {}) {
    frontEnd(name, source, flags);
    return load(name);
  }

  /// Returns the instrumented bitcode, for `link`.
  std::string counted(const std::string &name, llvm::StringRef source,
                      const Arguments &flags = {}) const {
    frontEnd(name, source, flags);
    const std::string output = *this / (name + ".counted.bc");
    must(instrumentUnit(bitcodePath(name), output, countsPath(name), simulate));
    return output;
  }

  void link(const Arguments &inputs, const std::string &output = "app") const {
    clang({"-O0", "-o", output, TEST_RUNTIME,
           "-Wl,-rpath," + Path(TEST_RUNTIME).parent_path().string()},
          inputs);
  }

  /// The program must succeed without a word.
  void runApp(Environment environment = {}) const {
    const Completion completion = run({"./app"}, std::move(environment));
    REQUIRE_MESSAGE(completion.succeeded(), completion.describe());
    CHECK(completion.output.empty());
  }

  UnitProfile profile(const std::string &name) const {
    return must(readUnitProfile(bitcodePath(name), countsPath(name)));
  }

  UnitProfile profileProgram(const std::string &name, llvm::StringRef source,
                             const Arguments &flags = {}) const {
    link({counted(name, source, flags), "-lstdc++"});
    runApp();
    return profile(name);
  }
};

inline uint64_t callsOf(const UnitProfile &profile, const std::string &function) {
  const auto found = profile.counts.find(function);
  return found == profile.counts.end() ? 0 : found->second.front();
}

} // namespace ct::test
