#include "driver/profile/rounding.h"

#include "driver/replay/compile.h"
#include "passes/ir/arithmetic.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>

namespace ct {

llvm::Expected<Rounding> roundingOf(const Unit &unit, llvm::Module &module,
                                    const std::string &digest, const Path &scratch,
                                    Deadline deadline) {
  const auto definitions =
      llvm::make_filter_range(module, std::not_fn(&llvm::Function::isDeclaration));
  if (llvm::any_of(definitions,
                   [](llvm::Function &function) { return mayBeLoose(function, nullptr); }))
    return Rounding::Fragile;
  if (llvm::none_of(definitions, hasFoldables))
    return Rounding::Fixed;

  const std::array<Request, 2> requests = {Request{},
                                           Request{{{.digest = digest, .pinsArithmetic = true}}}};
  std::array<std::optional<std::string>, 2> objects;
  CT_CHECK(runJobs(requests.size(), [&](size_t job) {
    const Path object = formatText("{}-{}.o", scratch.native(), job);
    if (llvm::expectedToOptional(compileWithRecipes(compileCommand(unit, object),
                                                    unit.argument.values.front(), requests[job],
                                                    {.seconds = timeUntil(deadline)})))
      objects[job] = llvm::expectedToOptional(readFile(object));
    return llvm::Error::success();
  }));
  return objects[0] && objects[0] == objects[1] ? Rounding::Pinnable : Rounding::Fragile;
}

} // namespace ct
