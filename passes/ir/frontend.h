#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>

#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace ct {

llvm::Expected<std::unique_ptr<llvm::Module>> readBitcode(const std::string &path,
                                                          llvm::LLVMContext &context);

llvm::SmallString<0> bitcodeOf(const llvm::Module &module);

llvm::Error writeBitcode(const llvm::Module &module, const std::string &path);

/// Moves the front end's local variables from the stack to registers. Blocks, branches and selects
/// stay as they are, and so does the counter layout.
void promoteLocals(llvm::Function &function);

} // namespace ct
