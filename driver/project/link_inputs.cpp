#include "driver/project/link_inputs.h"

#include <llvm/ADT/StringExtras.h>

#include <fstream>

namespace ct {
namespace {
using llvm::StringRef;

/// The linker's own search for -lNAME, in the folders that the build named. Libraries in the
/// system's folders are not the build's to change.
Path findLibrary(const Record &record, const CompilerCall &call, StringRef name, bool staticOnly) {
  Arguments folders = call.valuesOf(Role::LibraryPath);
  if (record.environment.contains("LIBRARY_PATH"))
    for (const StringRef folder : llvm::split(record.environment.at("LIBRARY_PATH"), ':'))
      folders.emplace_back(folder);
  Arguments names = {"lib" + name.str() + ".so", "lib" + name.str() + ".a"};
  if (name.consume_front(":"))
    names = {name.str()};
  else if (staticOnly)
    names.erase(names.begin());
  for (const std::string &folder : folders)
    for (const std::string &file : names)
      if (Path path = resolve(record.directory, Path(folder) / file); isFile(path))
        return path;
  return {};
}

} // namespace

bool isArchive(const Path &file) {
  std::string start(archiveMagic.size(), ' ');
  if (isFile(file))
    std::ifstream(file).read(start.data(), std::ssize(start));
  return start == archiveMagic || start == thinArchiveMagic;
}

std::vector<LinkInput> inputsOf(const Record &record, const CompilerCall &call) {
  bool staticOnly = call.has("-static") || call.has("-static-pie");
  std::vector<LinkInput> inputs;
  for (const auto &[index, argument] : llvm::enumerate(call.arguments))
    for (const StringRef value : argument.values) {
      const bool forLinker = argument.role == Role::LinkerFlags;
      Path file;
      if (forLinker && (value == "-Bstatic" || value == "-Bdynamic"))
        staticOnly = value == "-Bstatic";
      else if (argument.role == Role::Library || (forLinker && value.starts_with("-l")))
        file = findLibrary(record, call, value.drop_front(forLinker ? 2 : 0), staticOnly);
      else if (argument.role == Role::Source || argument.role == Role::Input ||
               (forLinker && (value.ends_with(".a") || value.ends_with(".o"))))
        file = resolve(record.directory, value.str());
      if (!file.empty())
        inputs.push_back({index, value.str(), file, isArchive(file)});
    }
  return inputs;
}

} // namespace ct
