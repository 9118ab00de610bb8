#include "driver/replay/project.h"

#include "driver/project/fingerprint.h"
#include "driver/replay/archive.h"

#include <llvm/ADT/SetVector.h>

namespace ct {
namespace {

/// Adds each unit once, however many images and archives hold it.
class UnitList {
public:
  explicit UnitList(IdVector<UnitId, Unit> &units) : units(units) {
    for (const auto &[index, unit] : units.entries())
      known[{unit.record.output, unit.source}] = index;
  }

  /// `holder` is the file that holds its code now; empty if there is none.
  UnitId add(const Record &record, const RecordedSource &source, const Path &holder) {
    const Path path = resolve(record.directory, source.name);
    const auto [entry, isNew] = known.try_emplace({record.output, path}, UnitId{units.size()});
    if (isNew) {
      Unit unit{.record = record,
                .call = record.call(),
                .source = path,
                .outcome = source.outcome,
                .offered = source.offered};
      unit.argument = *llvm::find_if(unit.call.arguments, [&](const Argument &argument) {
        return argument.role == Role::Source && argument.values.front() == source.name;
      });
      if (unit.call.mode == CompilerCall::Compile && isFile(record.output))
        unit.objects.push_back(record.output);
      unit.built = !holder.empty();
      // A compiler cache can deliver the object again without calling us.
      unit.builtAt = std::max(record.time, modificationTime(record.output));
      units.push_back(std::move(unit));
    }
    Unit &unit = units[entry->second];
    if (!holder.empty() && !isArchive(holder) && !llvm::is_contained(unit.objects, holder))
      unit.objects.push_back(holder);
    return entry->second;
  }

private:
  IdVector<UnitId, Unit> &units;
  std::map<std::pair<Path, Path>, UnitId> known;
};

bool isObjectOfOneSource(const std::optional<Record> &record) {
  return record && record->sources.size() == 1 && record->call().mode == CompilerCall::Compile;
}

/// The file that an archive's member was made from, where the build renamed the compiler's output;
/// otherwise the archive.
Path holderOf(const ArchiveMember &member, const Record &record, const Path &archive) {
  if (!isFile(record.output))
    for (const Path &folder :
         {archive.parent_path(), record.output.parent_path(), record.directory})
      if (Path file = resolve(folder, member.name.str());
          llvm::expectedToOptional(fingerprintFile(file)) == fingerprintOf(member.content))
        return file;
  return archive;
}

llvm::Error findUnits(const Image &image, LinkInput &input, const RecordStore &records,
                      UnitList &list) {
  if (input.isArchive)
    return forEachMember(input.file, [&](const ArchiveMember &member) {
      if (const auto record = records.find(fingerprintOf(member.content), input.file);
          isObjectOfOneSource(record))
        input.units[member.position] =
            list.add(*record, record->sources.front(), holderOf(member, *record, input.file));
    });
  for (const RecordedSource &source : image.record.sources)
    if (source.name == input.spelling) {
      input.units[0] = list.add(image.record, source, {});
      return llvm::Error::success();
    }
  // Make deletes the objects that it counts as intermediate.
  const bool exists = isFile(input.file);
  const auto record = exists ? records.findFile(input.file) : records.findByOutput(input.file);
  if (isObjectOfOneSource(record))
    input.units[0] = list.add(*record, record->sources.front(), exists ? input.file : Path());
  return llvm::Error::success();
}

} // namespace

std::vector<UnitId> Image::units() const {
  llvm::SetVector<UnitId, std::vector<UnitId>> all;
  for (const LinkInput &input : inputs)
    for (const auto &[position, unit] : input.units)
      all.insert(unit);
  return all.takeVector();
}

llvm::Expected<bool> Project::addImage(const Path &file, const RecordStore &records) {
  const std::optional<Record> record = records.findFile(file);
  if (!record || record->call().mode != CompilerCall::Link)
    return false;
  Image image{.file = file, .record = *record, .call = record->call()};
  image.inputs = inputsOf(image.record, image.call);
  UnitList list(units);
  for (LinkInput &input : image.inputs)
    CT_CHECK(findUnits(image, input, records, list));
  images.push_back(std::move(image));
  return true;
}

} // namespace ct
