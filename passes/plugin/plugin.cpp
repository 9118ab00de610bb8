// Clang builds its pipeline before anything has seen the code, and only the code's digest tells
// which recipe applies. So a stage is added at each extension point, and does nothing without one.

#include "passes/plugin/application.h"
#include "passes/plugin/pre_link.h"
#include "passes/plugin/selection.h"
#include "passes/transforms/edits.h"
#include "passes/transforms/loop_hints.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ct {
namespace {

using namespace llvm;

Expected<Request> readRequest(StringRef path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  return json::parse<Request>((*file)->getBuffer(), "request");
}

Error appendReply(StringRef path, const Reply &reply) {
  if (path.empty())
    return Error::success();
  std::error_code code;
  raw_fd_ostream stream(path, code, sys::fs::OF_Append);
  if (!code) {
    // One write, so that the lines of parallel compiles do not mix.
    stream << formatv("{0}\n", toJSON(reply)).str();
    stream.close();
    code = stream.error();
    stream.clear_error();
  }
  return code ? createFileError(path, code) : Error::success();
}

void dropBodies(Module &module, ModuleAnalysisManager &analyses) {
  for (Function &function : make_filter_range(module, std::not_fn(&Function::isDeclaration))) {
    function.dropAllReferences();
    IRBuilder(BasicBlock::Create(module.getContext(), "", &function)).CreateUnreachable();
  }
  analyses.invalidate(module, PreservedAnalyses::none());
}

/// What the stages of one pipeline share.
struct Plugin {
  PassBuilder &builder;
  std::string requestPath;
  std::optional<Application> application;
  bool hasBegun = false;   ///< The pipeline for ThinLTO's bitcode has our stages too.
  bool vectorises = false; ///< Whether the pipeline that is being built has a vectoriser.

  /// A fat LTO object goes through the later stages twice; the recipe belongs to the first time.
  bool active() const { return application && !application->finished(); }

  Error begin(Module &module, ModuleAnalysisManager &analyses, OptimizationLevel level) {
    if (std::exchange(hasBegun, true))
      return Error::success();
    Expected<Request> request = readRequest(requestPath);
    if (!request)
      return request.takeError();
    PassRunner runner(builder, level, module, analyses);
    auto [reply, bound, preLinkPath] = selectRecipe(*request, module, runner);
    if (Error error = appendReply(request->replyPath, reply))
      return error;
    if (!bound || level == OptimizationLevel::O0)
      return Error::success();
    if (!preLinkPath.empty())
      if (Error error = writePreLinkBitcode(module, *bound, reply.merged.value_or(Recipe()),
                                            builder, level, preLinkPath))
        return error;
    if (request->stage == Request::PreLinkOnly) {
      dropBodies(module, analyses);
      return Error::success();
    }
    if (bound->recipe.empty() && !bound->pinsArithmetic && request->stage != Request::PostLink) {
      unmarkEdited(module);
      return Error::success();
    }

    application.emplace(std::move(*bound), *request, runner);
    return application->start(module);
  }

  void refuseOn(Error error, LLVMContext &context) {
    if (!error)
      return;
    context.emitError("clang-tune refuses the recipe: " + toString(std::move(error)));
    application.reset();
  }
};

/// A pass made of a callable. It is required, so that `pipeline=replace` does not skip it.
template <typename Unit>
struct Stage : PassInfoMixin<Stage<Unit>> {
  std::function<PreservedAnalyses(Unit &, AnalysisManager<Unit> &)> body;

  PreservedAnalyses run(Unit &unit, AnalysisManager<Unit> &analyses) {
    return body(unit, analyses);
  }
  static bool isRequired() { return true; }
};

Stage<Module> firstStage(const std::shared_ptr<Plugin> &plugin, OptimizationLevel level) {
  return {{}, [=](Module &module, ModuleAnalysisManager &analyses) {
            plugin->refuseOn(plugin->begin(module, analyses, level), module.getContext());
            return plugin->application ? PreservedAnalyses::none() : PreservedAnalyses::all();
          }};
}

/// The stages drop the analyses of the functions that they change. Dropping those of the others
/// could change their code.
template <typename Unit, typename... More>
Stage<Unit> stage(const std::shared_ptr<Plugin> &plugin,
                  Error (Application::*step)(Unit &, More...), More... more) {
  return {{}, [=](Unit &unit, AnalysisManager<Unit> &) {
            if (plugin->active())
              plugin->refuseOn((*plugin->application.*step)(unit, more...), unit.getContext());
            return PreservedAnalyses::all();
          }};
}

void registerStages(PassBuilder &builder) {
  const char *requestPath = std::getenv(requestVariable);
  if (!requestPath || !*requestPath)
    return;
  auto plugin = std::make_shared<Plugin>(Plugin{builder, requestPath});

  builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, OptimizationLevel level) {
    passes.addPass(firstStage(plugin, level));
  });
  builder.registerPipelineEarlySimplificationEPCallback([=](ModulePassManager &passes, auto...) {
    passes.addPass(stage(plugin, &Application::beforeInlining));
  });
  builder.registerOptimizerEarlyEPCallback([=](ModulePassManager &passes, OptimizationLevel,
                                               ThinOrFullLTOPhase phase) {
    passes.addPass(stage(plugin, &Application::afterInlining, phase != ThinOrFullLTOPhase::None));
    plugin->vectorises = false;
  });
  builder.registerVectorizerStartEPCallback([=](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(stage(plugin, &Application::beforeVectorizer));
    plugin->vectorises = true;
  });
  builder.registerOptimizerLastEPCallback([=](ModulePassManager &passes, auto...) {
    // ThinLTO's pipeline stops short of the vectoriser, and the linker does not load us.
    if (!plugin->vectorises)
      passes.addPass(
          createModuleToFunctionPassAdaptor(stage(plugin, &Application::beforeVectorizer)));
    passes.addPass(stage(plugin, &Application::finish));
  });

  PassInstrumentationCallbacks &callbacks = *builder.getPassInstrumentationCallbacks();
  keepHintedSumsInOrder(callbacks);
  callbacks.registerAfterPassCallback(
      [=](StringRef pass, const Any &unit, const PreservedAnalyses &) {
        if (const auto *function = any_cast<const Function *>(&unit);
            function && pass.contains("Vector") && plugin->active())
          plugin->application->afterVectorizer(const_cast<Function &>(**function));
      });
  callbacks.registerShouldRunOptionalPassCallback([=](StringRef pass, const Any &) {
    return !plugin->active() || plugin->application->allows(pass);
  });
}

} // namespace
} // namespace ct

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "clang-tune", LLVM_VERSION_STRING, ct::registerStages};
}
