#include "passes/plugin/application.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/frames.h"
#include "passes/ir/sites.h"
#include "passes/profile/annotate.h"
#include "passes/transforms/clones.h"
#include "passes/transforms/conditions.h"
#include "passes/transforms/deferred_errno.h"
#include "passes/transforms/edits.h"
#include "passes/transforms/inlining.h"
#include "passes/transforms/lanes/widen.h"
#include "passes/transforms/loop_hints.h"
#include "passes/transforms/marks.h"
#include "passes/transforms/nests/polly.h"
#include "passes/transforms/nests/subscripts.h"
#include "passes/transforms/prefetch.h"
#include "passes/transforms/select_cost.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/LoopPeel.h>

namespace ct {

using namespace llvm;

namespace {

/// A list of its own, since the stages add functions as they go.
std::vector<Function *> definitions(Module &module) {
  std::vector<Function *> found;
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasOptNone())
      found.push_back(&function);
  return found;
}

void applyAttributes(Function &function, const Recipe &choices) {
  for (const auto &[name, value] : settingsOf(choices, Effect::Attribute))
    if (name == "target-features")
      addFeatures(function, value);
    else
      function.addFnAttr(name, value);
  if (unsigned bytes = numberOf(choices, "align"))
    function.setAlignment(std::max(Align(bytes), function.getAlign().valueOrOne()));
}

Error rewriteLoops(Function &function, const Recipe &choices, PassRunner &runner) {
  Expected<bool> widened =
      uses(choices, entries::widen) ? widenLoops(function, choices, runner) : false;
  if (!widened)
    return widened.takeError();
  if (*widened)
    runner.simplify(function);
  bool polly = uses(choices, entries::polly);
  if (!polly && !uses(choices, "defer-errno"))
    return Error::success();
  Expected<bool> deferred = deferErrno(function, runner);
  if (!deferred)
    return deferred.takeError();
  bool restored = polly && !uses(choices, "polly.subscripts");
  if (restored) {
    restoreSubscripts(function);
    runner.forget(function);
  }
  Expected<bool> generated = polly ? runPolly(function, choices, runner) : false;
  if (!generated)
    return generated.takeError();
  if (*deferred || restored || *generated)
    runner.simplify(function);
  return Error::success();
}

Error peel(Function &function, const Recipe &recipe, PassRunner &runner) {
  if (!uses(recipe, "peel") || isEdited(function))
    return Error::success();
  if (Error error = runner.run("loop-simplify,lcssa", function))
    return error;
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    std::optional<LoopSite> site = siteOf(*loop);
    unsigned count = site ? numberOf(choicesAt(recipe, site->function, site->index), "peel") : 0;
    if (count == 0 || !canPeel(loop))
      continue;
    ValueToValueMapTy copies;
    peelLoop(loop, count, /*PeelLast=*/false, &loops,
             &runner.analysis<ScalarEvolutionAnalysis>(function),
             runner.analysis<DominatorTreeAnalysis>(function),
             &runner.analysis<AssumptionAnalysis>(function), /*PreserveLCSSA=*/true, copies);
  }
  runner.forget(function);
  return Error::success();
}

bool changesInlining(const Choice &choice) {
  return choice.entry == entries::profile || choice.entry.contains("inline");
}

/// These would not survive clang's own passes.
void finishFunction(Function &function, const Recipe &choices, PassRunner &runner) {
  for (const auto &[entry, lookups] : {std::pair(entries::prefetchHashed, Lookups::Hashed),
                                       std::pair("prefetch-indexed", Lookups::Indexed)})
    if (const unsigned distance = numberOf(choices, entry); distance && workloadRan(function)) {
      prefetchAhead(function, lookups, distance, runner);
      runner.forget(function);
    }
  if (StringRef conditions = valueOf(choices, entries::conditions); !conditions.empty()) {
    (conditions == "select" ? preferSelects : preferBranches)(function);
    runner.forget(function);
  }
}

} // namespace

Error promoteCallees(Module &module, PassRunner &runner) {
  // With this option LLVM takes a local function's name from what `annotateWithValues` left on it.
  ScopedOptions options;
  if (Error error = options.set({{"icp-lto", "true"}}))
    return error;
  return runner.run("pgo-icall-prom", module);
}

Application::Application(BoundRecipe bound, const Request &request, PassRunner runner)
    : bound(std::move(bound)), pretendOldCpu(request.pretendOldCpu),
      isPostLink(request.stage == Request::PostLink), runner(runner) {
  this->bound.pinsArithmetic |= isPostLink;
}

Freedom roundingFreedomOf(Module &module, PassRunner &runner) {
  const std::vector<Function *> functions = definitions(module);
  const auto all = make_pointee_range(functions);
  const bool folds = any_of(all, hasFoldables);
  // A multiply-add is fused or not by the function that it is inlined into.
  const bool isMixed = folds && any_of(all, fusesMultiplyAdds) && !all_of(all, fusesMultiplyAdds);
  if (isMixed || any_of(functions, [&](Function *function) {
        return mayBeLoose(*function, &runner.analysis<TargetLibraryAnalysis>(*function));
      }))
    return Freedom::Loose;
  return folds ? Freedom::Folds : Freedom::None;
}

Error Application::keepRounding(Module &module) {
  const Freedom freedom = roundingFreedomOf(module, runner);
  if (freedom == Freedom::Loose && bound.pinsArithmetic)
    return createStringError("the code lets the compiler choose how to round");
  isFragile = freedom != Freedom::None && !bound.pinsArithmetic;
  if (isFragile)
    std::erase_if(bound.recipe, actsEarly);
  if (bound.pinsArithmetic)
    for (Function *function : definitions(module))
      pinFoldables(*function);
  return Error::success();
}

void Application::afterVectorizer(Function &function) const {
  if (bound.pinsArithmetic || choicesByFunction.contains(function.getName()))
    pinFoldables(function);
}

bool Application::wouldRoundOtherwise(Function &function, bool linkTimeFollows) {
  return isFragile && (isLoose(function, runner.analysis<TargetLibraryAnalysis>(function)) ||
                       mayYetFold(function, linkTimeFollows));
}

Error Application::markAndAnnotate(Module &module) {
  if (Error error = keepRounding(module))
    return error;
  markSites(module, bound);
  return hasProfile() ? annotateWithProfile(module, bound) : Error::success();
}

Error Application::start(Module &module) {
  if (Error error = isPostLink ? Error::success() : markAndAnnotate(module))
    return error;
  ScopedOptions options;
  if (Error error = options.set(settingsOf(bound.recipe, Effect::UnitOption)))
    return error;
  options.keep();
  silenceMissedHints(module.getContext());

  if (Error error = hasProfile() ? promoteCallees(module, runner) : Error::success())
    return error;
  const std::vector<Function *> chosen = chooseSites(module, bound.recipe);
  if (any_of(bound.recipe, changesInlining))
    protectRecursion(module);
  if (!isFragile)
    keepNestsFromEdits(module, bound.recipe);
  if (Error error = applyInlining(chosen, bound.recipe))
    return error;
  for (Function *function : chosen)
    if (valueOf(allowedIn(*function, choicesAt(bound.recipe, siteName(*function))),
                entries::conditions) == "select")
      preferSelects(*function);
  // Last, so that the copies inherit all of the above. LLVM inlines a private function sooner.
  for (Function *function : chosen)
    if (!isFragile)
      makePrivateCopy(*function);

  for (Function *function : definitions(module))
    runner.forget(*function);
  return replacesPipeline() ? runReplacement(module) : Error::success();
}

Error Application::beforeInlining(Module &module) {
  for (Function *function : definitions(module))
    if (Error error =
            runPassesAt(places::early, *function, choicesAt(bound.recipe, siteName(*function))))
      return error;
  return Error::success();
}

Error Application::afterInlining(Module &module, bool linkTimeFollows) {
  Cloner cloner(pretendOldCpu, runner);
  for (Function *function : definitions(module)) {
    framesAfterInlining[function->getName()] = frameBytes(*function);
    if (hasProfile() && function->getEntryCount())
      if (Error error = runner.run("pgo-memop-opt", *function))
        return error;
    if (!workloadRan(*function) && siteName(*function).empty())
      continue;
    std::vector<StringRef> inlined =
        chosenFunctionsIn(*function, LoopInfo(DominatorTree(*function)), bound.recipe);
    if (inlined.empty() || wouldRoundOtherwise(*function, linkTimeFollows))
      continue;

    Recipe choices = allowedIn(*function, mergedChoices(bound.recipe, inlined));
    Function *containing = function;
    if (const CpuLevel *level = findCpuLevel(valueOf(choices, entries::clone));
        (level || any_of(choices, rewritesNests)) && workloadRan(*function)) {
      containing = &cloner.copyToTune(*function, level);
      framesAfterInlining[containing->getName()] = frameBytes(*containing);
    }
    pinFoldables(*containing);
    applyAttributes(*containing, choices);
    runner.forget(*containing);
    choicesByFunction[containing->getName()] = std::move(choices);
  }
  cloner.connectClones();
  return Error::success();
}

Error Application::beforeVectorizer(Function &function) {
  Recipe choices = choicesByFunction.lookup(function.getName());
  if (workloadRan(function))
    if (Error error = rewriteLoops(function, choices, runner))
      return error;
  if (choicesByFunction.contains(function.getName()))
    if (Error error = applyLoopChoices(function, choices))
      return error;
  return runPassesAt(places::beforeVectorizer, function, choices);
}

Error Application::finish(Module &module) {
  const bool forcesSelects = uses(bound.recipe, entries::conditions);
  const bool favoursSelects =
      numberOf(bound.recipe, "speculation-threshold") > 0 || uses(bound.recipe, "cmov-to-branch");
  for (Function *function : definitions(module)) {
    Recipe choices = choicesByFunction.lookup(function->getName());
    if (Error error = runPassesAt(places::last, *function, choices))
      return error;
    finishFunction(*function, choices, runner);
    if (forcesSelects)
      settleBranches(*function);
    if (forcesSelects || favoursSelects)
      boundSelectCost(*function, !favoursSelects, runner);
  }
  removeMarks(module);
  unmarkEdited(module);
  done = true;
  return check(module);
}

bool Application::allows(StringRef pass) const {
  // These two only hold other passes, among them the one that coroutines cannot do without.
  return !replacesPipeline() || runner.busy() || pass == "ModuleInlinerWrapperPass" ||
         pass == "DevirtSCCRepeatedPass";
}

bool Application::replacesPipeline() const {
  return uses(bound.recipe, entries::pipeline);
}

Error Application::runReplacement(Module &module) {
  for (const Choice &choice : bound.recipe) {
    const Entry &entry = entryOf(choice);
    if (entry.kind != Entry::Pass)
      continue;
    if (entry.scope == Scope::Unit) {
      if (Error error = runner.run(entry.effect.passes, module))
        return error;
      continue;
    }
    // Code that did not run gets clang's passes too, as nothing else will optimise it.
    for (Function *function : definitions(module))
      if (choice.function.empty() || choice.function == siteName(*function))
        if (Error error = runPass(choice, *function))
          return error;
  }
  return Error::success();
}

Error Application::runPass(const Choice &choice, Function &function) {
  return runner.run(entryOf(choice).effect.passes, function);
}

Error Application::runPassesAt(StringRef place, Function &function, const Recipe &choices) {
  if (replacesPipeline() || isEdited(function))
    return Error::success();
  for (const Choice &choice : bound.recipe) {
    const Entry &entry = entryOf(choice);
    if (entry.kind != Entry::Pass || entry.scope == Scope::Unit || choice.value != place)
      continue;
    if (choice.function.empty() ? workloadRan(function) : is_contained(choices, choice))
      if (Error error = runPass(choice, function))
        return error;
  }
  return Error::success();
}

Error Application::applyLoopChoices(Function &function, const Recipe &choices) {
  if (Error error = peel(function, bound.recipe, runner))
    return error;

  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    addHints(*loop, settingsOf(choices, Effect::LoopHint));
    if (const std::optional<LoopSite> site = siteOf(*loop))
      addHints(*loop,
               settingsOf(choicesAt(bound.recipe, site->function, site->index), Effect::LoopHint));
  }
  return Error::success();
}

Error Application::check(Module &module) const {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream))
    return createStringError("it gave invalid code: " + StringRef(problems).split('\n').first);
  for (Function *function : definitions(module))
    if (auto before = framesAfterInlining.find(function->getName());
        before != framesAfterInlining.end())
      if (Error error = checkFrameGrowth(*function, before->second, frameBytes(*function)))
        return error;
  return Error::success();
}

} // namespace ct
