#include "driver/status/project_root.h"

#include "driver/cache/lookup.h"

namespace ct {

Path projectRoot(const Path &workingDirectory) {
  for (const char *marker : {".clang-tune", ".git"})
    if (const Path found = findAbove(workingDirectory, marker); !found.empty())
      return found.parent_path();
  return workingDirectory;
}

std::vector<Record> currentRecords(const Path &workingDirectory, const RecordStore &records) {
  std::vector<Record> current = records.under(projectRoot(workingDirectory));
  // A compiler cache can bring an earlier object back without calling us.
  for (Record &record : current)
    if (const int64_t written = modificationTime(record.output); written > record.time)
      if (const auto held = records.findFile(record.output);
          held && held->output == record.output) {
        record = *held;
        record.time = written;
      }
  return current;
}

Arguments ignoredFiles(const Path &workingDirectory) {
  Arguments notes;
  if (const Lookup lookup = lookUp({}, workingDirectory / ".", workingDirectory);
      !lookup.cache && !lookup.problem.empty())
    notes.push_back(lookup.problem);
  if (const Path config = findAbove(workingDirectory, "clang-tune.conf");
      !config.empty() && !isTrusted(config))
    notes.push_back(config.string() + " belongs to another user and is ignored; copy it here. "
                                      "CLANG_TUNE_DIR names a cache, whoever owns it");
  return notes;
}

} // namespace ct
