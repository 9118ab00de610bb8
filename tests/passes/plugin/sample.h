#pragma once

#include "passes/recipe/request.h"
#include "support/process.h"
#include "tests/helpers/checks.h"

namespace ct::test {

/// A source file with its flags, to be compiled by the real clang with and without the plugin.
class Sample {
public:
  /// `name` is in the samples folder, or an absolute path.
  explicit Sample(const Path &name, Arguments flags = {});

  /// Choices like `polly=on unroll=2`, each made at every site of its scope.
  Recipe everywhere(llvm::StringRef choices) const;
  /// A recipe bound to this code, whose workload ran every function.
  BoundRecipe bound(Recipe recipe) const;
  Request request(llvm::StringRef choices) const { return {{bound(everywhere(choices))}}; }

  /// Offers a tuning of this code to the edited version.
  Request carriedTo(const Sample &edited, EarlierTuning tuning) const;

  Completion compile(const Request &request, const Arguments &more) const;
  /// The output file of a compile that must succeed in silence.
  std::string build(const Request &request, const Arguments &more = {"-c"}) const;
  std::string build(llvm::StringRef choices) const { return build(request(choices)); }
  /// Likewise without the plugin.
  std::string plain(const Arguments &more = {"-c"}) const;

  /// Runs what was built last, which must be a program, and returns what it prints.
  std::string run(Arguments launcher = {}) const;

  Folder folder;

private:
  Command clang(const Arguments &more) const;
  std::string outputOf(const Completion &completion) const;

  Path source;
  Arguments flags;
  BoundRecipe code;
  std::map<std::string, int> loopCounts;
};

/// For `Sample::build`: the optimised IR, or a program.
inline const Arguments asText = {"-S", "-emit-llvm"};
inline const Arguments asProgram = {"-lm"};

/// One function's definition in the text of a module; empty if it has none.
std::string definitionOf(llvm::StringRef function, llvm::StringRef text);

inline bool has(llvm::StringRef text, llvm::StringRef part) {
  return text.contains(part);
}

} // namespace ct::test
