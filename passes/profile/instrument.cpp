#include "passes/ir/frontend.h"
#include "passes/ir/layout.h"
#include "passes/ir/sites.h"
#include "passes/profile/probes.h"
#include "passes/profile/profile.h"
#include "passes/profile/values.h"
#include "runtime/abi.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ct {
namespace {

/// A pointer to the counters. It starts at a static array, for code that runs before the
/// constructor and for when the file cannot be mapped.
llvm::GlobalVariable *addCounters(llvm::Module &module, uint64_t size) {
  auto *type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), size);
  auto *fallback =
      new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                               llvm::Constant::getNullValue(type), "clang_tune.fallback");
  return new llvm::GlobalVariable(module, fallback->getType(), false,
                                  llvm::GlobalValue::InternalLinkage, fallback,
                                  "clang_tune.counters");
}

/// Not atomic: threads in one hot loop would spend the run fighting over its cache line.
void addToCounter(llvm::IRBuilder<> &builder, llvm::GlobalVariable *counters, uint64_t index,
                  llvm::Value *amount) {
  llvm::Type *type = builder.getInt64Ty();
  llvm::Value *base = builder.CreateLoad(builder.getPtrTy(), counters);
  llvm::Value *counter = builder.CreateConstInBoundsGEP1_64(type, base, index);
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, counter), amount), counter);
}

void countFunction(const CounterLayout &layout, const std::vector<size_t> &sources,
                   llvm::GlobalVariable *counters, uint64_t first) {
  for (const auto [index, source] : llvm::enumerate(sources)) {
    if (source != index)
      continue;
    if (index < layout.blocks.size()) {
      llvm::BasicBlock *block = layout.blocks[index];
      llvm::IRBuilder<> builder(block, block->getFirstNonPHIOrDbgOrAlloca());
      addToCounter(builder, counters, first + index, builder.getInt64(1));
    } else {
      llvm::Instruction *decision = layout.decisions[index - layout.blocks.size()];
      llvm::IRBuilder<> builder(decision);
      addToCounter(builder, counters, first + index,
                   builder.CreateZExt(conditionOf(*decision), builder.getInt64Ty()));
    }
  }
  // `const` and `pure` functions now write to memory.
  layout.function->removeFnAttr(llvm::Attribute::Memory);
}

void registerAtStart(llvm::Module &module, llvm::GlobalVariable *counters, uint64_t size,
                     llvm::StringRef countsPath) {
  llvm::IRBuilder<> builder(module.getContext());
  auto *constructor = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getVoidTy(), false), llvm::GlobalValue::InternalLinkage, 0,
      "clang_tune.register", &module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  const llvm::FunctionCallee registerUnit =
      module.getOrInsertFunction(runtime::registerSymbol, builder.getVoidTy(), builder.getPtrTy(),
                                 builder.getInt64Ty(), builder.getPtrTy());
  builder.CreateCall(registerUnit,
                     {counters, builder.getInt64(size), builder.CreateGlobalString(countsPath)});
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, /*Priority=*/0);
}

/// At -O0 a call to a body that is there only for inlining goes to a symbol that may not exist,
/// and a call to an inline function to another unit's copy. A copy shares its original's counters.
void bindCallsToOwnCode(llvm::Function &function) {
  if (function.hasAvailableExternallyLinkage() && !function.hasAddressTaken())
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  else
    makePrivateCopy(function);
}

/// Calls to functions with the `error` or `warning` attribute are meant to be optimised away, so
/// often nothing defines them.
void allowUnoptimisedChecks(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (const char *attribute : {"dontcall-error", "dontcall-warn"}) {
      if (!function.hasFnAttribute(attribute))
        continue;
      function.removeFnAttr(attribute);
      if (function.isDeclaration()) {
        function.setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
        function.setDSOLocal(function.isImplicitDSOLocal());
      }
    }
}

void instrument(llvm::Module &module, llvm::StringRef countsPath, bool simulate) {
  llvm::StripDebugInfo(module);
  const std::vector<CounterLayout> layouts = unitLayout(module);
  const uint64_t size = counterCount(layouts) + valueCounterCount(layouts);
  if (size == 0)
    return;

  llvm::GlobalVariable *counters = addCounters(module, size);
  // The sites are those of the front end's code, and each is a call, so the sources stay the same.
  countValues(layouts, counters, counterCount(layouts));
  uint64_t first = 0;
  for (const CounterLayout &layout : layouts) {
    // After `longjmp` a local on the stack has its last value, which programs come to rely on.
    if (!layout.function->callsFunctionThatReturnsTwice())
      promoteLocals(*layout.function);
    // The counters' sources depend on which blocks have calls, and probes are calls.
    const std::vector<size_t> sources = layout.sources();
    if (simulate)
      addProbes(*layout.function);
    countFunction(layout, sources, counters, first);
    first += layout.size();
  }
  for (const CounterLayout &layout : layouts)
    bindCallsToOwnCode(*layout.function);
  allowUnoptimisedChecks(module);
  registerAtStart(module, counters, size, countsPath);

  // -O0 would emit the originals that nothing calls any more, and all that they refer to.
  llvm::ModuleAnalysisManager unused;
  llvm::GlobalDCEPass().run(module, unused);
}

} // namespace

llvm::Error instrumentUnit(const std::string &bitcodePath, const std::string &outputPath,
                           const std::string &countsPath, bool simulate) {
  llvm::LLVMContext context;
  auto module = readBitcode(bitcodePath, context);
  if (!module)
    return module.takeError();

  // The program may run in any directory.
  llvm::SmallString<256> absolutePath(countsPath);
  if (const std::error_code error = llvm::sys::fs::make_absolute(absolutePath))
    return llvm::createFileError(countsPath, error);
  instrument(**module, absolutePath, simulate);

  return writeBitcode(**module, outputPath);
}

} // namespace ct
