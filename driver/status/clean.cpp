#include "driver/status/clean.h"

#include "driver/replay/rebuild.h"
#include "driver/status/status.h"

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
      return fail("the builds below this folder use several caches, such as {0}; run `clean` in "
                  "the project that you mean",
                  caches.begin()->string());
    if (caches.empty())
      return 0;
    cache = Cache(*caches.begin());
  }

  // The links know where objects were moved to; the compiles, which were never linked.
  Project project;
  std::set<Path> outputs;
  for (const Record &record : recorded) {
    if (!isFile(record.output))
      continue;
    CT_CHECK(project.addImage(record.output, records).takeError());
    if (std::ranges::count(record.sources, Outcome::Tuned, &RecordedSource::outcome))
      outputs.insert(record.output);
  }
  std::set<size_t> tuned;
  for (const auto &[index, unit] : llvm::enumerate(project.units))
    if (unit.outcome == Outcome::Tuned)
      tuned.insert(index);
  CT_CHECK(markOutOfDate(project, tuned));
  for (const Path &output : outputs)
    CT_CHECK(setModificationTime(output, 0));
  return cache->clear();
}

} // namespace ct
