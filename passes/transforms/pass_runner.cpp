#include "passes/transforms/pass_runner.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ct {

using namespace llvm;

PassRunner::PassRunner(PassBuilder &builder, OptimizationLevel level, Module &module,
                       ModuleAnalysisManager &analyses)
    : builder(builder), level(level), unit(module), moduleAnalyses(analyses) {}

Error PassRunner::run(StringRef passes, Function &function) {
  FunctionPassManager manager;
  if (Error error = builder.parsePassPipeline(manager, passes))
    return error;
  SaveAndRestore guard(running, true);
  manager.run(function, functionAnalyses());
  return Error::success();
}

Error PassRunner::run(StringRef passes, Module &module) {
  ModulePassManager manager;
  if (Error error = builder.parsePassPipeline(manager, passes))
    return error;
  SaveAndRestore guard(running, true);
  manager.run(module, moduleAnalyses);
  return Error::success();
}

void PassRunner::simplify(Function &function) {
  SaveAndRestore guard(running, true);
  builder.buildFunctionSimplificationPipeline(level, ThinOrFullLTOPhase::None)
      .run(function, functionAnalyses());
}

void PassRunner::forget(Function &function) {
  // Mere invalidation would keep the target's cost model, which depends on the attributes.
  functionAnalyses().clear(function, function.getName());
}

FunctionAnalysisManager &PassRunner::functionAnalyses() {
  return moduleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(unit).getManager();
}

} // namespace ct
