#include "passes/ir/lines.h"

#include "passes/ir/frontend.h"
#include "passes/ir/sites.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace ct {

llvm::Expected<std::map<std::string, SourceLines>> readSourceLines(const std::string &bitcodePath) {
  llvm::LLVMContext context;
  auto module = readBitcode(bitcodePath, context);
  if (!module)
    return module.takeError();
  std::map<std::string, SourceLines> functions;
  for (llvm::Function &function : **module) {
    const llvm::DISubprogram *origin = function.getSubprogram();
    if (!origin || function.isDeclaration())
      continue;
    SourceLines &lines = functions[function.getName().str()];
    lines = {origin->getFilename().str(), origin->getLine()};
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (const llvm::Loop *loop : sourceLoops(loops))
      lines.loops.push_back(loop->getStartLoc() ? loop->getStartLoc().getLine() : 0);
  }
  return functions;
}

} // namespace ct
