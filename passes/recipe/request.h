#pragma once

#include "passes/recipe/recipe.h"

namespace ct {

/// Names the file that holds the plugin's Request as JSON.
inline constexpr const char *requestVariable = "CLANG_TUNE_PLUGIN_REQUEST";

/// A tuning that was verified on other code, or with other flags or another compiler.
struct EarlierTuning {
  BoundRecipe bound;
  std::optional<Recipe> merged; ///< Its recipe as a member of a merged link.
};

/// What may carry over to a source whose digest no recipe has.
struct Carry {
  /// The source's own if `hasOwn`; then those of changed sources, from which code may have come.
  std::vector<EarlierTuning> tunings;
  bool hasOwn = false;
  bool isNew = false;      ///< It joins a merged link even if no code came to it.
  std::string preLinkPath; ///< As in Request::preLinkPaths.

  /// Whether pinning changes clang's own build of this code, which takes two compiles to see.
  enum Pinning {
    Unknown, ///< If it matters, the plugin asks, and gives clang's own build.
    Trial,   ///< It gives that build with pinning.
    Safe,
    Unsafe,
  } pinning = Unknown;
};

/// For each unit of the compiler call, the plugin applies the first recipe with the unit's digest,
/// or else what carries over. With neither it changes nothing. A recipe that it must refuse fails
/// the compile.
struct Request {
  std::vector<BoundRecipe> boundRecipes;
  std::string replyPath; ///< The plugin appends a line to it for each unit: a Reply as JSON.
  /// Makes every CPU check answer no, with the machine code unchanged, so that the code for older
  /// CPUs can be checked on this one.
  bool pretendOldCpu = false;

  /// A digest -> where to write that code's bitcode for ThinLTO, besides compiling it.
  std::map<std::string, std::string> preLinkPaths;
  enum Stage {
    Whole,
    PreLinkOnly, ///< Only that bitcode is wanted, so the object is left empty.
    PostLink,    ///< The input is such bitcode after the thin link. It takes the first recipe.
  } stage = Whole;

  std::map<std::string, Carry> carries; ///< By the source, as in Reply.
};

struct Reply {
  std::string source; ///< As named on the command line.
  int bound = -1;     ///< The index of the recipe that was applied, or -1.

  int carried = -1; ///< Or that of the earlier tuning that it took most from. Then:
  bool asksAboutPinning = false;
  std::optional<Recipe> merged;    ///< For today's names, if the bitcode was written.
  int64_t verifiedTime = 0;        ///< The Outline::time of the functions that are as they were.
  std::vector<std::string> edited; ///< The others that have choices, by their earlier names.
};

llvm::json::Value toJSON(const Request &request);
bool fromJSON(const llvm::json::Value &value, Request &request, llvm::json::Path path);
llvm::json::Value toJSON(const Reply &reply);
bool fromJSON(const llvm::json::Value &value, Reply &reply, llvm::json::Path path);

} // namespace ct
