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

/// A unit's part in a winner that merges it with other units of one image.
struct Membership {
  std::string image;   ///< The file name of the program or library.
  std::string link;    ///< A hash that all members of this winner share.
  int64_t members = 0; ///< When it was confirmed.
  Recipe recipe;
  Confirmed confirmed;
  Explanation explanation;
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
  Explanation explanation;
  /// With this, the recipe above is for a link that cannot merge the unit.
  std::optional<Membership> merged;
  std::string essentialFlags; ///< See CompilerCall::essentialFlagsDigest.
  std::string winner;         ///< A hash that the tunings which were confirmed together share.
  bool isTimed = true;        ///< False once `tune --update` has moved it to other code.

  /// Its functions' part of the program's `wholeTime`.
  int64_t hotTime() const;
};

/// Changes when clang is another build, or when our passes give a recipe another meaning.
const std::string &compilerIdentity();

/// What people review and git merges: the source, the choices and their speedup.
llvm::json::Value toJSON(const Tuning &tuning);
bool fromJSON(const llvm::json::Value &value, Tuning &tuning, llvm::json::Path path);
llvm::json::Value toJSON(const Membership &membership);
bool fromJSON(const llvm::json::Value &value, Membership &membership, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Confirmed &confirmed, llvm::json::Path path);

inline constexpr llvm::StringLiteral brokenSeal =
    "an edit or a merge changed the tuning that was verified";

} // namespace ct
