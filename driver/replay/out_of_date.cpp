#include "driver/replay/out_of_date.h"

namespace ct {

std::vector<Path> targetsOf(const Unit &unit) {
  std::vector<Path> targets = unit.objects;
  for (const Path &object : unit.objects) {
    const Path folder = object.parent_path();
    const Path stub = (folder.filename() == ".libs" ? folder.parent_path() : folder) /
                      object.filename().replace_extension(".lo");
    if (isFile(stub))
      targets.push_back(stub);
  }
  return targets;
}

llvm::Error markOutOfDate(const Project &project, const std::set<UnitId> &units) {
  std::set<Path> files;
  for (const UnitId unit : units)
    llvm::copy(targetsOf(project.units[unit]), std::inserter(files, files.end()));
  // Where the object is gone, what was made from it has to stand in.
  for (const Image &image : project.images)
    for (const LinkInput &input : image.inputs)
      for (const auto &[position, unit] : input.units)
        if (units.contains(unit) && project.units[unit].objects.empty())
          files.insert(input.isArchive ? input.file : image.record.output);
  for (const Path &file : files)
    if (isFile(file))
      CT_CHECK(setModificationTime(file, 0));
  return llvm::Error::success();
}

void markOtherBuildsOutOfDate(const Project &project, const std::set<UnitId> &units,
                              const RecordStore &records) {
  std::set<Path> own, holders;
  for (const Unit &unit : project.units)
    own.insert(unit.record.output);
  for (const Image &image : project.images) {
    own.insert(image.record.output);
    for (const LinkInput &input : image.inputs)
      for (const auto &[position, unit] : input.units)
        if (units.contains(unit)) {
          holders.insert(project.units[unit].objects.begin(), project.units[unit].objects.end());
          holders.insert(input.file);
        }
  }
  for (const Record &record : units.empty() ? std::vector<Record>() : records.under("/")) {
    if (own.contains(record.output) || !isFile(record.output))
      continue;
    const Image other{.record = record, .call = record.call()};
    const auto isChanged = [&](const LinkInput &input) {
      const bool isSource = other.call.arguments[input.argument].role == Role::Source;
      return !isSource ? holders.contains(input.file) : llvm::any_of(units, [&](UnitId unit) {
        return project.units[unit].source == input.file &&
               project.units[unit].call.flagsDigest() == other.call.flagsDigest();
      });
    };
    if (llvm::any_of(inputsOf(record, other.call), isChanged))
      llvm::consumeError(setModificationTime(record.output, 0));
  }
}

} // namespace ct
