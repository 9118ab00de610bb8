#include "passes/ir/digest.h"

#include "passes/ir/frontend.h"
#include "passes/ir/positions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BLAKE3.h>

namespace ct {
namespace {

/// Those that `-g` adds, and those that clang adds only when it writes bitcode.
constexpr llvm::StringRef incidentalFlags[] = {
    "CodeView",           "CodeViewGHash", "DWARF64",
    "Debug Info Version", "Dwarf Version", "debug-info-assignment-tracking",
    "EnableSplitLTOUnit", "ThinLTO",       "UnifiedLTO"};

void dropIncidentalMetadata(llvm::Module &module) {
  llvm::StripDebugInfo(module);
  if (llvm::NamedMDNode *commandLine = module.getNamedMetadata("llvm.commandline"))
    commandLine->eraseFromParent();

  llvm::NamedMDNode *flags = module.getOrInsertModuleFlagsMetadata();
  const auto all = llvm::to_vector(flags->operands());
  flags->clearOperands();
  for (llvm::MDNode *flag : all)
    if (!llvm::is_contained(incidentalFlags,
                            llvm::cast<llvm::MDString>(flag->getOperand(1))->getString()))
      flags->addOperand(flag);
}

void dropIncidentalNames(llvm::Module &module) {
  module.setModuleIdentifier("");
  module.setSourceFileName("");
  // A type's name may hold a path, or a suffix that depends on what else its context has seen.
  for (llvm::StructType *type : module.getIdentifiedStructTypes())
    type->setName("");
  for (llvm::GlobalVariable &global : module.globals())
    if (global.hasPrivateLinkage())
      global.setName("");
}

std::string hashOf(llvm::StringRef text) {
  llvm::BLAKE3 hasher;
  hasher.update("LLVM " LLVM_VERSION_STRING "\n");
  hasher.update(text);
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

} // namespace

std::string codeDigest(const llvm::Module &module) {
  // A clone through bitcode has types of its own to rename, no local names, and use lists whose
  // order does not depend on how the original was built.
  const llvm::SmallString<0> bitcode = bitcodeOf(module);
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  auto clone = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, ""), context);
  if (!clone) {
    // The bytes still tell different code apart; they only fail to ignore what does not matter.
    llvm::consumeError(clone.takeError());
    return hashOf(bitcode);
  }

  dropIncidentalMetadata(**clone);
  forgetSourcePositions(**clone);
  dropIncidentalNames(**clone);

  std::string text;
  llvm::raw_string_ostream(text) << **clone;
  return hashOf(text);
}

} // namespace ct
