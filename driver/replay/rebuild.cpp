#include "driver/replay/rebuild.h"

#include "driver/replay/archive.h"
#include "driver/replay/compile.h"
#include "driver/replay/out_of_date.h"
#include "support/installation.h"

namespace ct {
namespace {

bool holdsAny(const std::vector<UnitId> &held, const std::set<UnitId> &units) {
  return llvm::any_of(held, [&](UnitId unit) { return units.contains(unit); });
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

llvm::Error updateArchive(const LinkInput &input, const std::map<UnitId, Path> &objects) {
  std::map<size_t, MemberCopy> members;
  for (const auto &[position, unit] : input.units)
    if (objects.contains(unit))
      members[position] = {objects.at(unit)};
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

llvm::Error rebuildInPlace(const Project &project, const std::set<UnitId> &units,
                           const BuildTimes &times) {
  CT_TRY(scratch, TemporaryDirectory::create());
  std::map<UnitId, Path> objects;
  for (const UnitId index : units)
    if (const Unit &unit = project.units[index]; unit.call.mode == CompilerCall::Compile) {
      const Path spare =
          unit.built ? scratch.path() / (numberOf(index) + ".o") : unit.record.output;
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
