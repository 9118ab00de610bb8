#include "driver/cache/source_list.h"

#include "driver/cache/cache_files.h"
#include "driver/project/call.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ct {
using llvm::StringRef;

std::vector<SourceList::Line> SourceList::lines() const {
  std::vector<Line> found;
  for (const StringRef line : llvm::split(text, '\n')) {
    const auto [kind, rest] = line.rtrim('\r').split(' ');
    const auto [digits, name] = rest.split(' ');
    if (uint64_t size = 0; !name.empty() && llvm::to_integer(digits, size, 10))
      found.push_back({kind == "tuned", size, name});
  }
  return found;
}

/// The largest number for a file that is gone.
uint64_t SourceList::sizeOf(StringRef name) const {
  std::error_code ignored;
  return std::filesystem::file_size(root / name.str(), ignored);
}

SourceList::State SourceList::stateOf(StringRef name) const {
  const StringRef folder = name.take_front(name.rfind('/') + 1);
  bool isListed = false, knowsFolder = false;
  for (const Line &line : lines()) {
    if (line.name == name && line.size == sizeOf(name))
      return Unchanged;
    isListed |= line.name == name;
    knowsFolder = knowsFolder || line.name.take_front(line.name.rfind('/') + 1) == folder;
  }
  return !isListed && knowsFolder ? New : Changed;
}

std::vector<std::string> SourceList::changedTunedSources() const {
  std::vector<std::string> names;
  for (const Line &line : lines())
    if (line.isTuned && line.size != sizeOf(line.name) && !llvm::is_contained(names, line.name))
      names.emplace_back(line.name);
  return names;
}

std::string SourceList::textWith(const std::map<std::string, bool> &sources) const {
  std::map<std::string, std::pair<bool, uint64_t>> entries;
  for (const Line &line : lines())
    entries[line.name.str()] = {line.isTuned, line.size};
  std::set<Path> folders;
  for (const auto &[name, isTuned] : sources)
    if (!name.starts_with("../")) {
      entries[name] = {isTuned, sizeOf(name)};
      folders.insert(Path(name).parent_path());
    }
  for (const Path &folder : folders)
    for (const Path &file : listDirectory(root / folder))
      if (const Path name = folder / file.filename(); hasSourceExtension(file))
        entries.try_emplace(name, false, sizeOf(name.native()));

  std::string list = formatText("format {}\n", cacheFormat);
  for (const auto &[name, entry] : entries)
    if (const auto [isTuned, size] = entry;
        !name.contains('\n') && (isTuned || isFile(root / name)))
      list += formatText("\n{} {} {}\n", isTuned ? "tuned" : "plain", size, name);
  return list;
}

} // namespace ct
