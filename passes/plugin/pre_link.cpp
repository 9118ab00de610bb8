#include "passes/plugin/pre_link.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/frames.h"
#include "passes/ir/imports.h"
#include "passes/ir/sites.h"
#include "passes/plugin/application.h"
#include "passes/profile/annotate.h"
#include "passes/transforms/edits.h"
#include "passes/transforms/marks.h"

#include <llvm/Analysis/ModuleSummaryAnalysis.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ct {

using namespace llvm;

namespace {

Error prepareForImports(Module &module, const BoundRecipe &bound, const Recipe &carried) {
  markSites(module, bound, /*anyMayBeChosen=*/true);
  if (Error error = annotateWithProfile(module, bound))
    return error;
  markUnwinding(module);
  protectRecursion(module);
  keepNestsFromEdits(module, carried);
  for (Function *function : to_vector(make_pointer_range(module))) {
    // Another unit may be built for a CPU with FMA.
    if (!fusesMultiplyAdds(*function))
      splitMultiplyAdds(*function);
    pinFoldables(*function);
    // The copy that the link keeps may be that of a unit in which it never ran.
    if (workloadRan(*function))
      makePrivateCopy(*function);
  }
  return Error::success();
}

} // namespace

Error writePreLinkBitcode(const Module &module, const BoundRecipe &bound, const Recipe &carried,
                          PassBuilder &builder, OptimizationLevel level, StringRef path) {
  const std::unique_ptr<Module> copy = CloneModule(module);
  if (Error error = prepareForImports(*copy, bound, carried))
    return error;

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager groups;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(groups);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, groups, modules);

  ScopedOptions options;
  if (Error error = options.set(settingsOf(Choice{entries::profile, "on"})))
    return error;
  PassRunner runner(builder, level, *copy, modules);
  if (Error error = promoteCallees(*copy, runner))
    return error;
  builder.buildThinLTOPreLinkDefaultPipeline(level).run(*copy, modules);

  // ThinLTO tells local symbols apart by this name, which must not depend on the checkout.
  copy->setSourceFileName(sys::path::filename(module.getSourceFileName()));
  std::error_code code;
  raw_fd_ostream stream(path, code);
  if (code)
    return createFileError(path, code);
  WriteBitcodeToFile(*copy, stream, /*ShouldPreserveUseListOrder=*/false,
                     &modules.getResult<ModuleSummaryIndexAnalysis>(*copy), /*GenerateHash=*/true);
  return Error::success();
}

} // namespace ct
