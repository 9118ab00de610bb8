#pragma once

#include <llvm/Support/JSON.h>

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace ct {

/// One catalogue entry with one of its values, at one site. Sites are named as the front end sees
/// them, so they stay valid whatever a recipe does to inlining.
///
/// In JSON: {"set": "unroll", "to": "4", "in": "blur", "loop": 2}
struct Choice {
  std::string entry;
  std::string value;
  std::string function; ///< The symbol; empty for the whole unit.
  int loop = -1;        ///< Index into the function's `sourceLoops`; -1 for the whole function.

  bool sameSiteAndEntry(const Choice &other) const {
    return entry == other.entry && function == other.function && loop == other.loop;
  }
  auto operator<=>(const Choice &) const = default;
};

/// A candidate for one unit, as edits of clang's own pipeline. Only the order of passes matters.
using Recipe = std::vector<Choice>;

/// Raise this whenever a cached recipe would give other code than it did when it was verified.
/// tests/passes/plugin/revisions.txt has the hashes of what each revision gives.
inline constexpr const char *recipeRevision = "5";

/// In the knowledge base, this function name stands for all hot code.
inline constexpr const char *hotCode = "*";
inline constexpr size_t maxChoices = 4096;

/// Adds the choice, replacing any of the same entry at the same site.
void choose(Recipe &recipe, const Choice &choice);

bool uses(const Recipe &recipe, llvm::StringRef entry);

/// Whether the choice can alter what clang does before inlining is over.
bool actsEarly(const Choice &choice);

/// Whether it makes loops that pay only if they are long.
bool rewritesNests(const Choice &choice);

/// See Reach.
bool needsVerifiedCode(const Choice &choice);

Recipe withoutRetired(Recipe recipe);

/// Drops retired choices and those whose `needs` is missing, and sorts the settings, keeping the
/// order of passes, so that recipes with the same meaning compare equal.
Recipe normalised(Recipe recipe);

/// Names of options, attributes or loop hints, with their values.
using Settings = std::map<std::string, std::string>;

/// The settings of the choice's effect, with its value filled in.
Settings settingsOf(const Choice &choice);

/// One line for people: `blur: polly=on, loop 2 unroll=4`.
std::string describe(const Recipe &recipe);

/// A choice as the cache has it: `profile=on`, `polly=on in blur`, `unroll=4 for loop 2 in blur`.
std::string toText(const Choice &choice);
/// Only the form is checked here.
std::optional<Choice> choiceFromText(llvm::StringRef text);

/// Reading refuses an unknown entry, a value that is not listed, or a site of the wrong scope.
/// A retired entry passes.
llvm::json::Value toJSON(const Choice &choice);
bool fromJSON(const llvm::json::Value &value, Choice &choice, llvm::json::Path path);
/// The two halves of that reading.
bool readChoice(const llvm::json::Value &value, Choice &choice, llvm::json::Path path);
bool isInCatalogue(const Choice &choice, llvm::json::Path path);

/// The functions of a unit that the workload ran, each with its counters as `instrument` lays them
/// out. The counters are left empty where no recipe uses them.
using Counts = std::map<std::string, std::vector<uint64_t>>;

/// For each function, triples of a site's index in `valueSites`, a value seen there, and its count.
using Values = std::map<std::string, std::vector<uint64_t>>;

/// What it takes to know a function again after an edit. See passes/carry/.
struct Outline {
  std::string identity;
  std::string shape; ///< Empty if it did not run.
  int64_t time = 0;  ///< Its part of the program's `wholeTime`.

  bool operator==(const Outline &) const = default;
};
inline constexpr int64_t wholeTime = 10'000;
/// Of the functions that ran, and of those that they could call.
using Outlines = std::map<std::string, Outline>;

llvm::json::Value toJSON(const Outline &outline);
bool fromJSON(const llvm::json::Value &value, Outline &outline, llvm::json::Path path);

/// A recipe with the code that it is for.
struct BoundRecipe {
  std::string digest; ///< See `codeDigest`.
  Recipe recipe;
  Counts counts;
  /// Clang's build of this code was seen to fold no floating point. See passes/ir/arithmetic.h.
  bool pinsArithmetic = false;
  Values values;
  /// A block that ran this often is hot in the whole program. With 0 the unit's counts decide.
  uint64_t hotCount = 0;
  Outlines outlines;

  bool operator==(const BoundRecipe &) const = default;
};

llvm::json::Value toJSON(const BoundRecipe &bound);
bool fromJSON(const llvm::json::Value &value, BoundRecipe &bound, llvm::json::Path path);

} // namespace ct
