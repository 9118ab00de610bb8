#include "passes/ir/merge.h"

#include "passes/ir/digest.h"
#include "passes/ir/frames.h"
#include "passes/ir/frontend.h"
#include "passes/ir/layout.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace ct {
namespace {

using Modules = std::vector<std::unique_ptr<llvm::Module>>;

/// The linker would rename clashing static functions too, but without saying how.
std::vector<std::map<std::string, std::string>> renameClashes(const Modules &modules) {
  llvm::StringMap<int> uses;
  for (const auto &module : modules)
    for (const llvm::GlobalValue &value : module->global_values())
      ++uses[value.getName()];
  std::vector<std::map<std::string, std::string>> renamed(modules.size());
  for (const auto &[index, module] : llvm::enumerate(modules))
    for (llvm::Function &function : *module)
      if (function.hasLocalLinkage() && uses.lookup(function.getName()) > 1) {
        const std::string name = function.getName().str();
        function.setName(name + ".unit" + std::to_string(index));
        renamed[index][name] = function.getName();
      }
  return renamed;
}

using Shapes = std::map<std::string, std::vector<size_t>>;

Shapes shapesOf(llvm::Module &module) {
  Shapes shapes;
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) {
      const CounterLayout layout(function);
      std::vector<size_t> &shape = shapes[function.getName().str()] = {layout.size()};
      for (const llvm::BasicBlock *block : layout.blocks)
        shape.push_back(block->getTerminator()->getNumSuccessors());
    }
  return shapes;
}

/// Without a handler, an error would end the process.
void collectErrors(const llvm::DiagnosticInfo *diagnostic, void *text) {
  llvm::raw_string_ostream stream(*static_cast<std::string *>(text));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  if (diagnostic->getSeverity() == llvm::DS_Error)
    diagnostic->print(printer);
}

} // namespace

llvm::Expected<MergedCode> mergeBitcode(const std::vector<std::string> &members,
                                        const std::optional<std::set<std::string>> &usedOutside,
                                        const std::string &outputPath) {
  std::string errors;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(collectErrors, &errors);
  Modules modules(members.size());
  for (auto [module, path] : llvm::zip(modules, members))
    if (llvm::Error error = readBitcode(path, context).moveInto(module))
      return error;
  MergedCode code{.renamed = renameClashes(modules)};
  std::vector<Shapes> shapes;
  for (const auto &module : modules)
    shapes.push_back(shapesOf(*module));

  llvm::Module &merged = *modules.front();
  merged.setSourceFileName("merged-units");
  for (auto &module : llvm::drop_begin(modules))
    if (llvm::Linker::linkModules(merged, std::move(module)))
      return llvm::createStringError("cannot merge the units: " + errors);
  Shapes kept = shapesOf(merged);
  for (const Shapes &own : shapes) {
    code.unlike.emplace_back();
    for (const auto &[name, shape] : own)
      if (kept[name] != shape)
        code.unlike.back().insert(name);
  }
  const auto sharedVariables = [&] {
    return llvm::count_if(merged.globals(), [](const llvm::GlobalVariable &variable) {
      return !variable.hasLocalLinkage() && !variable.isConstant();
    });
  };
  const auto sharedBefore = sharedVariables();
  // Top-level assembly can name any symbol.
  if (usedOutside && merged.getModuleInlineAsm().empty())
    llvm::internalizeModule(merged, [&](const llvm::GlobalValue &value) {
      return !(value.hasExternalLinkage() || value.hasCommonLinkage()) || value.hasSection() ||
             usedOutside->contains(
                 llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str());
    });

  protectRecursion(merged);
  code.hidesVariables = sharedVariables() < sharedBefore;
  code.digest = codeDigest(merged);
  if (llvm::Error error = writeBitcode(merged, outputPath))
    return error;
  return code;
}

} // namespace ct
