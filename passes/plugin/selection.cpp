#include "passes/plugin/selection.h"

#include "passes/carry/carry.h"
#include "passes/ir/digest.h"
#include "passes/ir/imports.h"
#include "passes/plugin/application.h"
#include "passes/transforms/edits.h"

#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

/// Drops the choices that cannot be kept to the verified functions.
void fitToEdits(Recipe &recipe, const Module &module) {
  if (!canMarkEdits(module))
    std::erase_if(recipe, needsVerifiedCode);
  if (uses(recipe, entries::pipeline))
    std::erase_if(recipe, [](const Choice &choice) {
      return choice.entry == entries::pipeline || entryOf(choice).kind == Entry::Pass;
    });
}

void selectCarried(const Carry &carry, Module &module, PassRunner &runner, Selection &selection) {
  std::optional<Carried> carried = carryOver(module, carry);
  if (!carried)
    return;
  Reply &reply = selection.reply;
  reply.carried = static_cast<int>(carried->origin);
  reply.verifiedTime = carried->verifiedTime;
  reply.edited = carried->edited;
  BoundRecipe &bound = carried->bound;
  fitToEdits(bound.recipe, module);
  const bool isMember =
      carried->merged && !carry.preLinkPath.empty() && !assemblyReadsFiles(module);
  if (bound.recipe.empty() && !isMember)
    return;

  const Freedom freedom = roundingFreedomOf(module, runner);
  if (freedom == Freedom::Folds && carry.pinning == Carry::Trial)
    selection.bound = {.pinsArithmetic = true};
  reply.asksAboutPinning = freedom == Freedom::Folds && carry.pinning == Carry::Unknown;
  if (selection.bound || reply.asksAboutPinning)
    return;
  const bool isPinnable = freedom == Freedom::Folds && carry.pinning == Carry::Safe;
  bound.pinsArithmetic = isPinnable && !bound.recipe.empty();
  if (isMember && (freedom == Freedom::None || isPinnable)) {
    fitToEdits(*carried->merged, module);
    reply.merged = carried->merged;
    selection.preLinkPath = carry.preLinkPath;
  }
  markEdited(module, carried->verified);
  selection.bound = std::move(bound);
}

} // namespace

Selection selectRecipe(const Request &request, Module &module, PassRunner &runner) {
  Selection selection{.reply = {module.getModuleIdentifier()}};
  const std::string digest =
      request.boundRecipes.empty() || request.stage == Request::PostLink ? "" : codeDigest(module);
  if (const auto bound = std::ranges::find(request.boundRecipes, digest, &BoundRecipe::digest);
      bound != request.boundRecipes.end()) {
    selection.reply.bound = static_cast<int>(bound - request.boundRecipes.begin());
    selection.bound = *bound;
    selection.bound->recipe = withoutRetired(bound->recipe);
    if (request.preLinkPaths.contains(digest))
      selection.preLinkPath = request.preLinkPaths.at(digest);
  } else if (const auto carry = request.carries.find(json::fixUTF8(selection.reply.source));
             carry != request.carries.end()) {
    selectCarried(carry->second, module, runner, selection);
  }
  return selection;
}

} // namespace ct
