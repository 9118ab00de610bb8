#include "passes/plugin/application.h"

#include "passes/ir/annotate.h"
#include "passes/ir/callees.h"
#include "passes/ir/sites.h"
#include "passes/plugin/clones.h"
#include "passes/plugin/conditions.h"
#include "passes/plugin/deferred_errno.h"
#include "passes/plugin/frames.h"
#include "passes/plugin/hosts.h"
#include "passes/plugin/inlining.h"
#include "passes/plugin/look_ahead.h"
#include "passes/plugin/loop_hints.h"
#include "passes/plugin/polly.h"
#include "passes/plugin/subscripts.h"
#include "versions/plugin.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/LoopPeel.h>

#include <set>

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

Error applyProfile(Module &module, const Offer &offer) {
  if (!uses(offer.recipe, entries::callees))
    return annotateWithCounts(module, offer.counts);
  // Annotating lowers `__builtin_expect`, but leaves the blocks as they were counted.
  Expected<Flows> flows = flowsOf(module, offer.counts);
  if (!flows)
    return flows.takeError();
  if (Error error = annotateWithCounts(module, offer.counts))
    return error;
  promoteLikelyCallees(module, *flows);
  return Error::success();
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
  if (!uses(recipe, "peel"))
    return Error::success();
  if (Error error = runner.run("loop-simplify,lcssa", function))
    return error;
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    std::optional<LoopSite> site = siteOf(*loop);
    unsigned count = site ? numberOf(choicesAt(recipe, site->function, site->index), "peel") : 0;
    if (count == 0 || !canPeel(loop))
      continue;
    peelFirst(loop, count, &loops, &runner.analysis<ScalarEvolutionAnalysis>(function),
              runner.analysis<DominatorTreeAnalysis>(function),
              &runner.analysis<AssumptionAnalysis>(function));
  }
  runner.forget(function);
  return Error::success();
}

/// These would not survive clang's own passes.
void finishHost(Function &function, const Recipe &choices, PassRunner &runner) {
  for (const auto &[entry, lookups] : {std::pair(entries::prefetchHashed, Lookups::Hashed),
                                       std::pair("prefetch-indexed", Lookups::Indexed)})
    if (const unsigned distance = numberOf(choices, entry); distance && workloadRan(function)) {
      prefetchAhead(function, lookups, distance);
      runner.forget(function);
    }
  if (StringRef conditions = valueOf(choices, "conditions"); !conditions.empty()) {
    (conditions == "select" ? preferSelects : preferBranches)(function);
    runner.forget(function);
  }
}

} // namespace

Application::Application(Offer offer, bool pretendOldCpu, PassRunner runner)
    : offer(std::move(offer)), pretendOldCpu(pretendOldCpu), runner(runner) {}

Error Application::start(Module &module) {
  ScopedOptions options;
  if (Error error = options.set(settingsOf(offer.recipe, Effect::UnitOption)))
    return error;
  options.keep();
  silenceMissedHints(module.getContext());

  if (uses(offer.recipe, entries::profile))
    if (Error error = applyProfile(module, offer))
      return error;

  std::vector<Function *> chosen = markSites(module, offer);
  if (Error error = applyInlining(chosen, offer.recipe))
    return error;
  for (Function *function : chosen)
    if (valueOf(choicesAt(offer.recipe, siteName(*function)), "conditions") == "select")
      preferSelects(*function);
  // Last, so that the copies inherit all of the above.
  for (Function *function : chosen)
    makePrivateCopy(*function);

  for (Function *function : definitions(module))
    runner.forget(*function);
  return replacesPipeline() ? runReplacement(module) : Error::success();
}

Error Application::beforeInlining(Module &module) {
  for (Function *function : definitions(module))
    if (Error error =
            runPassesAt(places::early, *function, choicesAt(offer.recipe, siteName(*function))))
      return error;
  return Error::success();
}

Error Application::afterInlining(Module &module) {
  Cloner cloner(pretendOldCpu);
  for (Function *function : definitions(module)) {
    framesAfterInlining[function->getName()] = frameBytes(*function);
    if (!workloadRan(*function) && siteName(*function).empty())
      continue;
    std::vector<StringRef> guests =
        guestsOf(*function, LoopInfo(DominatorTree(*function)), offer.recipe);
    if (guests.empty())
      continue;

    Recipe choices = mergedChoices(offer.recipe, guests);
    Function *host = function;
    if (const CpuLevel *level = findCpuLevel(valueOf(choices, entries::clone));
        level && workloadRan(*function)) {
      host = &cloner.widen(*function, *level);
      framesAfterInlining[host->getName()] = frameBytes(*host);
      runner.forget(*function);
    }
    applyAttributes(*host, choices);
    runner.forget(*host);
    hostChoices[host->getName()] = std::move(choices);
  }
  cloner.connectClones();
  return Error::success();
}

Error Application::beforeVectorizer(Function &function) {
  Recipe choices = hostChoices.lookup(function.getName());
  if (workloadRan(function))
    if (Error error = rewriteLoops(function, choices, runner))
      return error;
  if (hostChoices.contains(function.getName()))
    if (Error error = applyLoopChoices(function, choices))
      return error;
  return runPassesAt(places::beforeVectorizer, function, choices);
}

Error Application::finish(Module &module) {
  for (Function *function : definitions(module)) {
    Recipe choices = hostChoices.lookup(function->getName());
    if (Error error = runPassesAt(places::last, *function, choices))
      return error;
    finishHost(*function, choices, runner);
  }
  removeMarks(module);
  done = true;
  return check(module);
}

bool Application::allows(StringRef pass) const {
  // These two only hold other passes, among them the one that coroutines cannot do without.
  return !replacesPipeline() || runner.busy() || pass == "ModuleInlinerWrapperPass" ||
         pass == "DevirtSCCRepeatedPass";
}

bool Application::replacesPipeline() const {
  return uses(offer.recipe, entries::pipeline);
}

Error Application::runReplacement(Module &module) {
  for (const Choice &choice : offer.recipe) {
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
  const Effect &effect = entryOf(choice).effect;
  if (effect.means == Effect::OutsidePass && !workloadRan(function))
    return Error::success();
  return runner.run(effect.passes, function, settingsOf(choice));
}

Error Application::runPassesAt(StringRef place, Function &function, const Recipe &choices) {
  if (replacesPipeline())
    return Error::success();
  for (const Choice &choice : offer.recipe) {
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
  if (Error error = peel(function, offer.recipe, runner))
    return error;

  std::set<StringRef> passes;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    addHints(*loop, settingsOf(choices, Effect::LoopHint));
    std::optional<LoopSite> site = siteOf(*loop);
    if (!site)
      continue;
    Recipe ofLoop = choicesAt(offer.recipe, site->function, site->index);
    addHints(*loop, settingsOf(ofLoop, Effect::LoopHint));
    for (const Choice &choice : ofLoop)
      passes.insert(entryOf(choice).effect.passes);
  }
  for (StringRef pass : passes)
    if (!pass.empty() && workloadRan(function))
      if (Error error = runner.run(pass, function))
        return error;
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
