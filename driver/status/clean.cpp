#include "driver/status/clean.h"

#include "driver/cache/cache.h"
#include "driver/status/project_root.h"
#include "driver/status/refresh.h"

#include <set>

namespace ct {

llvm::Expected<size_t> dropTunings(const Path &workingDirectory, const RecordStore &records) {
  // Only the nearest cache, or else the one cache of what was built here: run above several
  // projects, this must not clean them all.
  std::optional<Cache> cache = Cache::find(workingDirectory / ".", workingDirectory);
  const std::vector<Record> recorded = records.under(projectRoot(workingDirectory));
  const auto cacheOf = [](const Record &record, const Path &source) {
    const std::optional<Cache> found =
        Cache::find(resolve(record.directory, source), record.directory);
    return found ? found->directory() : Path();
  };
  if (!cache) {
    std::set<Path> caches;
    for (const Record &record : recorded)
      for (const RecordedSource &source : record.sources)
        caches.insert(cacheOf(record, source.name));
    caches.erase("");
    if (caches.size() > 1)
      return fail("the builds below this folder use several caches, such as {}; run `clean` in "
                  "the project that you mean",
                  caches.begin()->string());
    if (!caches.empty())
      cache = Cache(*caches.begin());
  }

  size_t removed = 0;
  if (cache)
    CT_CHECK(cache->clear().moveInto(removed));
  CT_CHECK(refreshBuilds(workingDirectory, records).takeError());
  return removed;
}

} // namespace ct
