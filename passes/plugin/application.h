#pragma once

#include "passes/recipe/request.h"
#include "passes/transforms/pass_runner.h"

#include <llvm/ADT/StringMap.h>

namespace ct {

/// Calls the usual targets of function pointers directly, behind a comparison.
llvm::Error promoteCallees(llvm::Module &module, PassRunner &runner);

/// What a module fresh from the front end leaves open about rounding. See passes/ir/arithmetic.h.
enum class Freedom { None, Folds, Loose };
Freedom roundingFreedomOf(llvm::Module &module, PassRunner &runner);

/// The application of one recipe to one unit. Its stages are called in this order, from clang's
/// extension points. An error means that the recipe is refused.
class Application {
public:
  Application(BoundRecipe bound, const Request &request, PassRunner runner);

  /// On the front end's code: options, the profile, marks, inlining; a replacement pipeline.
  llvm::Error start(llvm::Module &module);
  /// After the first clean-up.
  llvm::Error beforeInlining(llvm::Module &module);
  /// Finds the containing functions; makes clones; adds attributes and loop hints.
  llvm::Error afterInlining(llvm::Module &module, bool linkTimeFollows);
  /// Polly, and the passes chosen for this place.
  llvm::Error beforeVectorizer(llvm::Function &function);
  /// The vectorisers make calls that are not pinned.
  void afterVectorizer(llvm::Function &function) const;
  /// The last passes; then checks the result and removes the marks.
  llvm::Error finish(llvm::Module &module);

  /// Whether an optional pass, named by its class, is to run.
  bool allows(llvm::StringRef pass) const;
  bool finished() const { return done; }

private:
  llvm::Error keepRounding(llvm::Module &module);
  llvm::Error markAndAnnotate(llvm::Module &module);
  bool hasProfile() const { return isPostLink || uses(bound.recipe, entries::profile); }
  bool wouldRoundOtherwise(llvm::Function &function, bool linkTimeFollows);
  bool replacesPipeline() const;
  llvm::Error runReplacement(llvm::Module &module);
  llvm::Error runPass(const Choice &choice, llvm::Function &function);
  llvm::Error runPassesAt(llvm::StringRef place, llvm::Function &function, const Recipe &choices);
  llvm::Error applyLoopChoices(llvm::Function &function, const Recipe &choices);
  llvm::Error check(llvm::Module &module) const;

  BoundRecipe bound;
  bool pretendOldCpu;
  bool isPostLink; ///< The code has its marks, profile and pins already.
  PassRunner runner;
  /// By function name, from `afterInlining` on.
  llvm::StringMap<Recipe> choicesByFunction;
  llvm::StringMap<uint64_t> framesAfterInlining;
  /// Its floating-point results hang on what clang does until inlining is over.
  bool isFragile = false;
  bool done = false;
};

} // namespace ct
