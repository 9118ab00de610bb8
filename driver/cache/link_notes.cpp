#include "driver/cache/link_notes.h"

#include "support/installation.h"

namespace ct {
namespace {

llvm::Expected<Path> notesFor(const Path &image) {
  CT_TRY(state, stateDirectory());
  return state / "links" / hashText(image.filename().string());
}

} // namespace

llvm::Error noteLinkTuning(const Cache &cache, const Path &image) {
  CT_TRY(notes, notesFor(image));
  return writeFile(notes / hashText(cache.directory().string()), cache.directory().string());
}

std::vector<Cache> cachesWithLinkTuning(const Path &image) {
  std::vector<Cache> caches;
  for (const Path &note : listDirectory(llvm::expectedToOptional(notesFor(image)).value_or(""))) {
    const Cache cache(llvm::expectedToOptional(readFile(note)).value_or(""));
    if (cache.hasLinkTuning(image))
      caches.push_back(cache);
    else
      std::remove(note.c_str());
  }
  return caches;
}

} // namespace ct
