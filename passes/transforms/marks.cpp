#include "passes/transforms/marks.h"

#include "passes/ir/sites.h"
#include "passes/transforms/loop_hints.h"
#include "passes/transforms/shapes.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

constexpr StringLiteral ranAttribute = "clang-tune-ran";
constexpr StringLiteral siteAttribute = "clang-tune-site";

void markLoops(Function &function, const BoundRecipe &bound) {
  const LoopInfo loops{DominatorTree(function)};
  const auto counters = bound.counts.find(function.getName().str());
  const DenseMap<const Loop *, unsigned> trips = leastTripsOf(
      function, loops,
      counters == bound.counts.end() ? ArrayRef<uint64_t>() : ArrayRef(counters->second));
  for (const auto &[position, loop] : enumerate(sourceLoops(loops))) {
    // No choice names a loop that is marked -2, so the user's word stands.
    const int index = hasPragma(*loop) ? -2 : static_cast<int>(position);
    tagLoop(*loop, {function.getName(), index, trips.lookup(loop)});
    addHints(*loop,
             settingsOf(choicesAt(bound.recipe, function.getName(), index), Effect::EarlyLoopHint));
  }
}

} // namespace

std::vector<Function *> markSites(Module &module, const BoundRecipe &bound) {
  StringSet<> named;
  for (const Choice &choice : bound.recipe)
    named.insert(choice.function);

  std::vector<Function *> chosen;
  for (Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone() || !function.hasName())
      continue;
    if (bound.counts.contains(function.getName().str()))
      function.addFnAttr(ranAttribute);
    if (!named.contains(function.getName()))
      continue;
    function.addFnAttr(siteAttribute, function.getName());
    markLoops(function, bound);
    chosen.push_back(&function);
  }
  return chosen;
}

void removeMarks(Module &module) {
  for (Function &function : module) {
    function.removeFnAttr(ranAttribute);
    function.removeFnAttr(siteAttribute);
    removeTags(function);
  }
}

bool workloadRan(const Function &function) {
  return function.hasFnAttribute(ranAttribute);
}

StringRef siteName(const Function &function) {
  return function.getFnAttribute(siteAttribute).getValueAsString();
}

Recipe choicesAt(const Recipe &recipe, StringRef function, int loop) {
  Recipe found;
  for (const Choice &choice : recipe)
    if (choice.function == function && choice.loop == loop)
      found.push_back(choice);
  return found;
}

std::vector<StringRef> chosenFunctionsIn(const Function &function, const LoopInfo &loops,
                                         const Recipe &recipe) {
  std::vector<StringRef> inlined;
  if (!siteName(function).empty())
    inlined.push_back(siteName(function));
  if (!workloadRan(function))
    return inlined;

  StringSet<> held;
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (std::optional<LoopSite> site = siteOf(*loop))
      held.insert(site->function);
  for (const Choice &choice : recipe)
    if (held.contains(choice.function) && !is_contained(inlined, choice.function))
      inlined.emplace_back(choice.function);
  return inlined;
}

Recipe mergedChoices(const Recipe &recipe, ArrayRef<StringRef> inlined) {
  Recipe merged;
  for (StringRef name : inlined)
    for (const Choice &choice : choicesAt(recipe, name))
      if (!uses(merged, choice.entry))
        merged.push_back(choice);
  return merged;
}

} // namespace ct
