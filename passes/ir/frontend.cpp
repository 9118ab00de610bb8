#include "passes/ir/frontend.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace ct {

llvm::Expected<std::unique_ptr<llvm::Module>> readBitcode(const std::string &path,
                                                          llvm::LLVMContext &context) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  auto module = llvm::parseBitcodeFile(**buffer, context);
  if (!module)
    return llvm::createFileError(path, module.takeError());
  return module;
}

llvm::SmallString<0> bitcodeOf(const llvm::Module &module) {
  llvm::SmallString<0> bitcode;
  {
    // No symbol table: making one would parse the module's assembly and report errors in it.
    llvm::BitcodeWriter writer(bitcode);
    writer.writeModule(module);
    writer.writeStrtab();
  }
  return bitcode;
}

llvm::Error writeBitcode(const llvm::Module &module, const std::string &path) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &output) {
    output << bitcodeOf(module);
    return llvm::Error::success();
  });
}

void promoteLocals(llvm::Function &function) {
  std::vector<llvm::AllocaInst *> locals;
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (llvm::isAllocaPromotable(local))
        locals.push_back(local);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(locals, dominators);
}

} // namespace ct
