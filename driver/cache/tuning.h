#pragma once

#include "driver/cache/explanation.h"
#include "passes/recipe/recipe.h"

namespace ct {

/// How a winner did on the fresh pairs that confirmed it.
struct Confirmed {
  double speedup = 1, low = 1, high = 1;
  std::string cpu;

  Figure figure(std::string label = "") const { return {std::move(label), speedup, low, high}; }
};

/// A unit's confirmed recipe, and what it takes for the recipe to apply.
struct Tuning {
  std::string source;   ///< Relative to the folder that holds the cache, as are the dependencies.
  std::string variant;  ///< See CompilerCall::variant. A later `tune` replaces the same variant.
  std::string flags;    ///< See CompilerCall::flagsDigest.
  std::string compiler; ///< See compilerIdentity.
  BoundRecipe bound;
  /// Hashes of the project's files that the unit read, so that `status` need not compile.
  std::map<std::string, std::string> dependencies;
  Confirmed confirmed;
  std::vector<std::string> mergedInto; ///< The images whose LinkTuning has this unit as a member.
  Explanation explanation;
};

/// A confirmed recipe for a link: some of the image's units, compiled as one.
struct LinkTuning {
  struct Member {
    std::string name;   ///< The source's file name.
    std::string digest; ///< Of its code.
  };

  std::string image; ///< The file name of the program or library.
  std::vector<Member> members;
  std::string flags, compiler;
  BoundRecipe bound; ///< For the merged code.
  Confirmed confirmed;
  Explanation explanation;
};

/// Raise this whenever a cached recipe would give other code than it did when it was verified.
/// tests/passes/plugin/revisions.txt has the hashes of what each revision gives.
inline constexpr const char *recipeRevision = "4";

/// Changes when clang is another build, or when our passes give a recipe another meaning.
const std::string &compilerIdentity();

llvm::json::Value toJSON(const Tuning &tuning);
bool fromJSON(const llvm::json::Value &value, Tuning &tuning, llvm::json::Path path);
llvm::json::Value toJSON(const LinkTuning &tuning);
bool fromJSON(const llvm::json::Value &value, LinkTuning &tuning, llvm::json::Path path);

} // namespace ct
