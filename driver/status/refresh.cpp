#include "driver/status/refresh.h"

#include "driver/cache/lookup.h"
#include "driver/replay/out_of_date.h"
#include "driver/status/project_root.h"

namespace ct {

llvm::Expected<size_t> refreshBuilds(const Path &workingDirectory, const RecordStore &records) {
  std::set<Path> sources;
  const auto isBehind = [&](const Record &record, const RecordedSource &recorded) {
    const Path source = resolve(record.directory, recorded.name);
    const Lookup lookup = lookUp(record.call(), source, record.directory);
    const bool differs =
        lookup.stamp() != recorded.offered || (!lookup.offersAny() && tookTuning(recorded.outcome));
    if (differs)
      sources.insert(source);
    return differs;
  };
  // The links know where objects were moved to; the compiles, which were never linked.
  Project project;
  std::set<Path> outputs;
  for (const Record &record : currentRecords(workingDirectory, records)) {
    if (!isFile(record.output))
      continue;
    if (record.call().mode == CompilerCall::Link)
      CT_CHECK(project.addImage(record.output, records).takeError());
    if (llvm::count_if(record.sources, [&](const auto &one) { return isBehind(record, one); }))
      outputs.insert(record.output);
  }
  std::set<UnitId> units;
  for (const auto &[index, unit] : project.units.entries())
    if (isBehind(unit.record, {unit.argument.values.front(), unit.outcome, unit.offered}))
      units.insert(index);
  CT_CHECK(markOutOfDate(project, units));
  for (const Path &output : outputs)
    CT_CHECK(setModificationTime(output, 0));
  return sources.size();
}

} // namespace ct
