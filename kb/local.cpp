#include "kb/local.h"

#include "support/installation.h"

namespace ct {

llvm::Expected<Path> localBasePath() {
  CT_TRY(state, stateDirectory());
  return state / "base.json";
}

llvm::Expected<KnowledgeBase> readAllBases() {
  CT_TRY(base, readBase(bundledBasePath()));
  CT_TRY(path, localBasePath());
  llvm::Expected<KnowledgeBase> local = readBaseIfAny(path);
  if (!local)
    return fail("{}; mend or remove that file", llvm::toString(local.takeError()));
  merge(base, *local);
  return std::move(base);
}

llvm::Expected<KnowledgeBase> mergeIntoFile(const Path &path, const KnowledgeBase &added) {
  CT_TRY(base, readBaseIfAny(path));
  merge(base, added);
  CT_CHECK(writeBase(path, base));
  return std::move(base);
}

} // namespace ct
