#include "driver/replay/rebuild.h"

#include "driver/replay/archive.h"
#include "driver/replay/compile.h"
#include "driver/support/installation.h"

namespace ct {
namespace {

bool holdsAny(const std::vector<size_t> &held, const std::set<size_t> &units) {
  return llvm::any_of(held, [&](size_t unit) { return units.contains(unit); });
}

/// The files by whose dates the build decides to compile a unit. Under libtool that is not the
/// object but a `.lo` file, which lies beside it or beside its `.libs` folder.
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

llvm::Error runThroughWrapper(Command command, bool cxx) {
  command.arguments.front() = wrapperPath(cxx);
  command.environment["CLANG_TUNE_RUN"] = "";
  return runToSuccess(command, {});
}

/// Returns the new object.
llvm::Expected<Path> recompile(const Unit &unit, const Path &spare) {
  const Path object = unit.objects.empty() ? spare : unit.objects.front();
  // The recorded spelling of the output reaches the debug info of a split build.
  const Path named = unit.call.outputFor(unit.source);
  const bool inPlace = resolve(unit.record.directory, named) == object;
  CT_CHECK(runThroughWrapper(compileCommand(unit, inPlace ? named : object), unit.record.cxx));
  for (const Path &copy : unit.objects)
    CT_CHECK(replaceFile(object, copy));
  return object;
}

llvm::Error updateArchive(const LinkInput &input, const std::map<size_t, Path> &objects) {
  std::map<size_t, Path> members;
  for (const auto &[position, unit] : input.units)
    if (objects.contains(unit))
      members[position] = objects.at(unit);
  return members.empty() ? llvm::Error::success() : rewriteArchive(input.file, members, input.file);
}

/// A linker that is stopped leaves half a program, so the old one is kept until it has ended.
llvm::Error linkInPlace(const Image &image, const Path &backup) {
  const Path &output = image.record.output;
  CT_CHECK(replaceFile(isFile(output) ? output : image.file, backup));
  if (llvm::Error error =
          runThroughWrapper(image.record.command(image.record.arguments), image.record.cxx)) {
    error = llvm::joinErrors(std::move(error), replaceFile(backup, output));
    return llvm::joinErrors(std::move(error), setModificationTime(output, 0));
  }
  return replaceFile(output, image.file);
}

} // namespace

llvm::Error markOutOfDate(const Project &project, const std::set<size_t> &units) {
  std::set<Path> files;
  for (const size_t unit : units)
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

void markOtherBuildsOutOfDate(const Project &project, const std::set<size_t> &units,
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
      return !isSource ? holders.contains(input.file) : llvm::any_of(units, [&](size_t unit) {
        return project.units[unit].source == input.file &&
               project.units[unit].call.flagsDigest() == other.call.flagsDigest();
      });
    };
    if (llvm::any_of(inputsOf(other), isChanged))
      llvm::consumeError(setModificationTime(record.output, 0));
  }
}

BuildTimes buildTimesOf(const Project &project) {
  BuildTimes times;
  for (const Unit &unit : project.units)
    for (const Path &target : targetsOf(unit))
      times[target] = modificationTime(target);
  for (const Image &image : project.images) {
    for (const Path &file : {image.file, image.record.output})
      times[file] = modificationTime(file);
    for (const LinkInput &input : image.inputs)
      if (input.isArchive)
        times[input.file] = modificationTime(input.file);
  }
  return times;
}

llvm::Error rebuildInPlace(const Project &project, const std::set<size_t> &units,
                           const BuildTimes &times) {
  CT_TRY(scratch, TemporaryDirectory::create());
  std::map<size_t, Path> objects;
  for (const size_t index : units)
    if (const Unit &unit = project.units[index]; unit.call.mode == CompilerCall::Compile) {
      const Path spare =
          unit.built ? scratch.path() / (std::to_string(index) + ".o") : unit.record.output;
      CT_TRY(object, recompile(unit, spare));
      objects[index] = object;
    }
  for (const Image &image : project.images) {
    if (!holdsAny(image.units(), units))
      continue;
    for (const LinkInput &input : image.inputs)
      if (input.isArchive)
        CT_CHECK(updateArchive(input, objects));
    CT_CHECK(linkInPlace(image, scratch.path() / "before"));
  }
  for (const auto &[file, time] : times)
    if (isFile(file) && modificationTime(file) != time)
      CT_CHECK(setModificationTime(file, time));
  return llvm::Error::success();
}

} // namespace ct
