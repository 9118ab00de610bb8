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

bool isNamedIn(const Recipe &recipe, StringRef function) {
  return any_of(recipe, [&](const Choice &choice) { return choice.function == function; });
}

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
  }
}

} // namespace

void markSites(Module &module, const BoundRecipe &bound, bool anyMayBeChosen) {
  for (Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone() || !function.hasName())
      continue;
    const std::string name = function.getName().str();
    if (bound.counts.contains(name))
      function.addFnAttr(ranAttribute);
    if (anyMayBeChosen ? workloadRan(function) : isNamedIn(bound.recipe, name)) {
      function.addFnAttr(siteAttribute, name);
      markLoops(function, bound);
    }
  }
}

std::vector<Function *> chooseSites(Module &module, const Recipe &recipe) {
  std::vector<Function *> chosen;
  for (Function &function : module) {
    if (siteName(function).empty() || function.isDeclaration())
      continue;
    const LoopInfo loops{DominatorTree(function)};
    for (Loop *loop : loops.getLoopsInPreorder())
      if (const std::optional<LoopSite> site = siteOf(*loop))
        addHints(*loop,
                 settingsOf(choicesAt(recipe, site->function, site->index), Effect::EarlyLoopHint));
    if (isNamedIn(recipe, siteName(function)))
      chosen.push_back(&function);
    else
      function.removeFnAttr(siteAttribute);
  }
  return chosen;
}

std::set<std::string> sitesIn(Module &module) {
  std::set<std::string> names;
  for (Function &function : module) {
    if (siteName(function).empty() || function.isDeclaration())
      continue;
    names.emplace(siteName(function));
    const LoopInfo loops{DominatorTree(function)};
    for (const Loop *loop : loops.getLoopsInPreorder())
      if (const std::optional<LoopSite> site = siteOf(*loop))
        names.emplace(site->function);
  }
  return names;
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
