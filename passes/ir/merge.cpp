#include "passes/ir/merge.h"

#include "passes/ir/digest.h"
#include "passes/ir/frontend.h"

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

  llvm::Module &merged = *modules.front();
  merged.setSourceFileName("merged-units");
  for (auto &module : llvm::drop_begin(modules))
    if (llvm::Linker::linkModules(merged, std::move(module)))
      return llvm::createStringError("cannot merge the units: " + errors);
  // Top-level assembly can name any symbol.
  if (usedOutside && merged.getModuleInlineAsm().empty())
    llvm::internalizeModule(merged, [&](const llvm::GlobalValue &value) {
      return !value.hasExternalLinkage() || value.hasSection() ||
             usedOutside->contains(
                 llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str());
    });

  code.digest = codeDigest(merged);
  if (llvm::Error error = writeBitcode(merged, outputPath))
    return error;
  return code;
}

} // namespace ct
