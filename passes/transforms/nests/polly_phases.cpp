#include "passes/transforms/nests/polly_phases.h"

#include "passes/transforms/nests/overflow.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>

#include <polly/CodeGen/CodeGeneration.h>
#include <polly/CodeGen/IslAst.h>
#include <polly/CodePreparation.h>
#include <polly/DeLICM.h>
#include <polly/DependenceInfo.h>
#include <polly/ForwardOpTree.h>
#include <polly/PruneUnprofitable.h>
#include <polly/ScheduleOptimizer.h>
#include <polly/ScopDetection.h>
#include <polly/ScopInfo.h>
#include <polly/Simplify.h>

namespace ct {

using namespace llvm;

namespace {

/// Undoes LLVM's caching of array elements in scalars, which ties iterations together.
void removeScalarDependences(polly::Scop &scop) {
  polly::runSimplify(scop, 0);
  polly::runForwardOpTree(scop);
  polly::runDeLICM(scop);
  polly::runSimplify(scop, 1);
}

bool rewrite(polly::Scop &scop, RegionInfo &regions, TargetTransformInfo &target,
             Rescheduler reschedule) {
  removeScalarDependences(scop);
  polly::runPruneUnprofitable(scop);
  if (!scop.hasFeasibleRuntimeContext())
    return false;
  auto dependences = polly::runDependenceAnalysis(scop);
  polly::runIslScheduleOptimizer(scop, &target, dependences);
  reschedule(scop, dependences.getDependences(polly::Dependences::AL_Statement));
  limitParameters(scop);
  if (!scop.hasFeasibleRuntimeContext())
    return false;
  std::unique_ptr<polly::IslAstInfo> code = polly::runIslAstGen(scop, dependences);
  return code && !code->getAst().is_null() && fitsIn64Bits(code->getAst(), scop) &&
         polly::runCodeGeneration(scop, regions, *code);
}

} // namespace

void runPollyWith(Rescheduler reschedule, Function &function, FunctionAnalysisManager &analyses) {
  polly::runCodePreparation(function, &analyses.getResult<DominatorTreeAnalysis>(function),
                            &analyses.getResult<LoopAnalysis>(function), nullptr);
  analyses.invalidate(function, PreservedAnalyses::none());

  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto &aliases = analyses.getResult<AAManager>(function);
  auto &remarks = analyses.getResult<OptimizationRemarkEmitterAnalysis>(function);
  // Not the cached result, since Polly edits it.
  RegionInfo regions = RegionInfoAnalysis().run(function, analyses);

  polly::ScopDetection detection(dominators, evolution, loops, regions, aliases, remarks);
  detection.detect(function);
  polly::ScopInfo scops(function.getDataLayout(), detection, evolution, loops, aliases, dominators,
                        analyses.getResult<AssumptionAnalysis>(function), remarks);
  const SmallVector<const Region *> found(detection.begin(), detection.end());
  for (const Region *region : reverse(found)) {
    polly::Scop *scop = scops.getScop(region);
    if (scop && detection.isMaxRegionInScop(*region, false) &&
        rewrite(*scop, regions, analyses.getResult<TargetIRAnalysis>(function), reschedule))
      scops.invalidate();
  }
}

} // namespace ct
