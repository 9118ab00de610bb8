#pragma once

#include "passes/recipe/recipe.h"

namespace ct {

/// Names the file that holds the plugin's Request as JSON.
inline constexpr const char *requestVariable = "CLANG_TUNE_PLUGIN_REQUEST";

/// For each unit of the compiler call, the plugin applies the first recipe with the unit's digest.
/// With none it changes nothing. A recipe that it must refuse fails the compile.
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
};

struct Reply {
  std::string source; ///< As named on the command line.
  int bound = -1;     ///< The index of the recipe that was applied, or -1.
};

llvm::json::Value toJSON(const Request &request);
bool fromJSON(const llvm::json::Value &value, Request &request, llvm::json::Path path);
llvm::json::Value toJSON(const Reply &reply);
bool fromJSON(const llvm::json::Value &value, Reply &reply, llvm::json::Path path);

} // namespace ct
