#include "versions/polly/phases.h"

#include <polly/CodeGen/CodeGeneration.h>
#include <polly/CodePreparation.h>
#include <polly/DeLICM.h>
#include <polly/DependenceInfo.h>
#include <polly/ForwardOpTree.h>
#include <polly/PruneUnprofitable.h>
#include <polly/ScheduleOptimizer.h>
#include <polly/Simplify.h>

namespace ct {

using namespace llvm;

namespace {

struct Reschedule : PassInfoMixin<Reschedule> {
  Rescheduler reschedule;

  PreservedAnalyses run(polly::Scop &scop, polly::ScopAnalysisManager &analyses,
                        polly::ScopStandardAnalysisResults &results, polly::SPMUpdater &) const {
    if (scop.hasFeasibleRuntimeContext())
      reschedule(scop, analyses.getResult<polly::DependenceAnalysis>(scop, results)
                           .getDependences(polly::Dependences::AL_Statement));
    return PreservedAnalyses::all();
  }
};

} // namespace

void runPollyWith(Rescheduler reschedule, Function &function, FunctionAnalysisManager &analyses) {
  polly::ScopPassManager phases;
  phases.addPass(polly::SimplifyPass(0));
  phases.addPass(polly::ForwardOpTreePass());
  phases.addPass(polly::DeLICMPass());
  phases.addPass(polly::SimplifyPass(1));
  phases.addPass(polly::PruneUnprofitablePass());
  phases.addPass(polly::IslScheduleOptimizerPass());
  phases.addPass(Reschedule{{}, reschedule});
  phases.addPass(polly::CodeGenerationPass());
  FunctionPassManager passes;
  passes.addPass(polly::CodePreparationPass());
  passes.addPass(polly::createFunctionToScopPassAdaptor(std::move(phases)));
  passes.run(function, analyses);
}

} // namespace ct
