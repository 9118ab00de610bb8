#include "passes/estimate/estimate.h"
#include "passes/ir/calls.h"
#include "passes/ir/frontend.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace ct {
namespace {

using namespace llvm;

void markFunction(Function &function, const Flow *flow, Origins &origins) {
  const LoopInfo loops{DominatorTree(function)};
  for (BasicBlock &block : function) {
    Origins::Instruction origin;
    if (flow)
      origin.perCall = flow->runs(&block) / flow->runs(&function.getEntryBlock());
    if (const Loop *loop = loops.getLoopFor(&block); loop && flow)
      origin.trips = flow->runs(loop->getHeader()) / flow->entries(*loop);
    for (Instruction &instruction : block) {
      instruction.setDebugLoc(DILocation::get(function.getContext(), origins.lines.size(), 0,
                                              function.getSubprogram()));
      origin.opcode = instruction.getOpcode();
      origins.lines.push_back(origin);
    }
  }
}

} // namespace

Expected<Origins> markOrigins(const std::string &bitcodePath, const Counts &counts,
                              const std::string &outputPath) {
  LLVMContext context;
  auto parsed = readBitcode(bitcodePath, context);
  if (!parsed)
    return parsed.takeError();
  Module &module = **parsed;
  StripDebugInfo(module);
  Expected<Flows> flows = flowsOf(module, counts);
  if (!flows)
    return flows.takeError();
  const auto direct = directCallsIn(*flows);

  DIBuilder builder(module);
  DIFile *file = builder.createFile("origins", "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", true, "", 0, "", DICompileUnit::NoDebug);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  Origins origins;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setSubprogram(builder.createFunction(file, function.getName(), "", file, 0, type, 0,
                                                  DINode::FlagZero,
                                                  DISubprogram::SPFlagDefinition));
    const auto flow = flows->find(&function);
    markFunction(function, flow == flows->end() ? nullptr : &flow->second, origins);
    if (flow != flows->end()) {
      const double entries = flow->second.runs(&function.getEntryBlock());
      origins.functions[function.getName().str()] = {
          entries, std::max(0.0, entries - direct.lookup(&function))};
    }
  }
  builder.finalize();
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  if (Error error = writeBitcode(module, outputPath))
    return error;
  return origins;
}

} // namespace ct
