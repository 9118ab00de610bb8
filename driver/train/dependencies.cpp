#include "driver/train/dependencies.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

/// A pass, and those that should come after it; `*` is any. The order is that of -O3, backwards, so
/// that each move leaves the earlier ones in force.
constexpr std::pair<llvm::StringRef, llvm::StringRef> rules[] = {
    {"loop-vectorize", "slp-vectorizer loop-unroll vector-combine"},
    {"indvars", "loop-deletion loop-unroll loop-unroll-full loop-vectorize"},
    {"licm", "unswitch indvars loop-idiom loop-vectorize"},
    {"loop-rotate", "licm unswitch indvars loop-idiom loop-unroll loop-unroll-full loop-vectorize"},
    {"simplifycfg", "loop-rotate"},
    {"instcombine", "simplifycfg"},
    {"mem2reg", "*"},
    {"sroa", "*"},
    {"inline", "*"},
};

} // namespace

Recipe followDependencies(Recipe recipe) {
  for (const auto &[name, followers] : rules)
    for (auto pass = recipe.begin(); pass != recipe.end(); ++pass) {
      if (pass->entry != "pass." + name.str())
        continue;
      const auto first = std::find_if(recipe.begin(), pass, [&](const Choice &other) {
        llvm::StringRef otherName = other.entry;
        return otherName.consume_front("pass.") && other.function == pass->function &&
               other.value == pass->value &&
               (followers == "*" || llvm::is_contained(llvm::split(followers, ' '), otherName));
      });
      std::rotate(first, pass, pass + 1);
    }
  return recipe;
}

} // namespace ct
