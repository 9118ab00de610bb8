#include "driver/results/local_base.h"

#include "kb/local.h"
#include "support/json.h"

#include <llvm/Config/llvm-config.h>

namespace ct {

/// A program is named by its file and by a hash of where that lies, which tells nothing to those
/// who get an export.
llvm::Error addToLocalBase(const ProfiledProgram &program, const ConfirmedCandidate &winner,
                           size_t evaluations) {
  const Recipe recipe = generalise(winner.candidate, program.code);
  if (recipe.empty())
    return llvm::Error::success();
  const Path &image = program.project.images.front().file;
  const TrainedProgram trained{
      llvm::json::fixUTF8(image.filename().string()) + "-" + hashText(image.string()).substr(0, 6),
      program.profile.features,
      {{recipe, winner.estimate.speedup, winner.estimate.low, winner.estimate.high}},
      static_cast<int64_t>(evaluations),
      winner.cpu,
      LLVM_VERSION_STRING,
      "clang-tune tune"};
  CT_TRY(path, localBasePath());
  return mergeIntoFile(path, {trained}).takeError();
}

} // namespace ct
