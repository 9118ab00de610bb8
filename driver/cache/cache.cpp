#include "driver/cache/cache.h"

#include "driver/cache/cache_files.h"
#include "driver/cache/format_1.h"
#include "driver/cache/profile_file.h"
#include "support/installation.h"

#include <unistd.h>

namespace ct {
namespace {

constexpr size_t maxVariants = 8;

Path commonFolder(const std::vector<Path> &files) {
  Path common = files.front().parent_path();
  for (const Path &file : files)
    while (!isWithin(file, common))
      common = common.parent_path();
  return common;
}

Path checkoutOf(const Path &folder) {
  return findAbove(folder, ".git").parent_path();
}

constexpr const char *gitAttributes =
    R"(# Generated. Where two branches changed one of these, git takes the lines of both.
profiles/* linguist-generated gitlab-generated merge=union
sources.txt linguist-generated gitlab-generated merge=union
)";

Path unitName(const Path &source) {
  return "units" / source.filename().concat(".json");
}

Path profileName(const Path &source) {
  return "profiles" / source.filename().concat(".jsonl");
}

/// Each choice gets its line.
std::string formatChoices(const std::vector<Tuning> &tunings) {
  if (tunings.empty())
    return "";
  return llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{{"format", cacheFormat},
                                                                       {"items", tunings}}));
}

std::vector<Path> namesIn(const Path &folder) {
  std::vector<Path> names;
  for (const Path &file : listDirectory(folder))
    if (file.extension() == ".json")
      names.push_back(file.stem());
  return names;
}

} // namespace

std::optional<Cache> Cache::find(const Path &file, const Path &workingDirectory, Path *ignored) {
  if (const std::string named = environmentValue("CLANG_TUNE_DIR"); !named.empty()) {
    const Path folder = resolve(workingDirectory, named);
    return Cache(folder.has_filename() ? folder : folder.parent_path());
  }
  for (const Path &start : {file.parent_path(), workingDirectory}) {
    const Path found = findAbove(start, cacheName);
    if (found.empty())
      continue;
    if (isTrusted(found))
      return Cache(found);
    if (ignored)
      *ignored = found;
  }
  return std::nullopt;
}

Cache Cache::placeFor(const Path &source, const std::vector<Path> &hotSources) {
  // The checkout of them all comes first, so that a submodule does not get a cache of its own.
  for (const Path &folder : {commonFolder(hotSources), source.parent_path()})
    if (const Path checkout = checkoutOf(folder); !checkout.empty())
      return Cache(checkout / cacheName);
  std::vector<Path> loose = hotSources;
  std::erase_if(loose, [](const Path &file) { return !checkoutOf(file.parent_path()).empty(); });
  return Cache(commonFolder(loose) / cacheName);
}

bool Cache::isUsable() const {
  Path existing = folder;
  while (access(existing.c_str(), F_OK) != 0)
    existing = existing.parent_path();
  return access(existing.c_str(), W_OK) == 0 && isDirectory(existing) &&
         (existing != folder || isTrusted(folder) || !environmentValue("CLANG_TUNE_DIR").empty());
}

std::string Cache::nameOf(const Path &file) const {
  return file.lexically_relative(folder.parent_path());
}

Path Cache::pathOf(const std::string &name) const {
  return (folder.parent_path() / name).lexically_normal();
}

Path Cache::unitFile(const Path &source) const {
  return folder / unitName(source);
}

Path Cache::profileFile(const Path &source) const {
  return folder / profileName(source);
}

int64_t Cache::changedAt(const Path &source) const {
  return std::max(modificationTime(unitFile(source)), modificationTime(profileFile(source)));
}

llvm::Expected<std::vector<Tuning>> Cache::tuningsLike(const Path &source) const {
  CT_TRY(items, readCacheItems(folder, unitName(source)));
  if (areFormat1Items(items))
    return readFormat1(items, unitFile(source), folder);
  CT_TRY(tunings, parseItems<Tuning>(items, unitFile(source)));
  if (!tunings.empty()) {
    CT_TRY(profiles, readCacheText(folder, profileName(source)));
    CT_CHECK(addProfiles(tunings, profiles, profileFile(source)));
  }
  return std::move(tunings);
}

SourceList Cache::sourceList() const {
  return {llvm::expectedToOptional(readCacheText(folder, sourceListName)).value_or(""),
          folder.parent_path()};
}

std::vector<Path> Cache::sourceNames() const {
  return namesIn(folder / "units");
}

llvm::Expected<size_t> Cache::clear() const {
  std::remove(pendingFile(folder).c_str());
  std::map<Path, std::string> files = {{sourceListName, ""}, {gitAttributesName, ""}};
  for (const Path kind : {"units", "profiles", "links"})
    for (const Path &file : listDirectory(folder / kind))
      if (file.extension() == (kind == "profiles" ? ".jsonl" : ".json"))
        files[kind / file.filename()] = "";
  const size_t sources = sourceNames().size();
  CT_CHECK(writeTogether(folder, files));
  return sources;
}

llvm::Error CacheEdit::put(const Path &source, const std::string &variant,
                           const std::optional<Tuning> &tuning) {
  const auto [entry, isNew] = units.try_emplace(source.filename());
  std::vector<Tuning> &items = entry->second;
  if (isNew)
    CT_CHECK(cache.tuningsLike(source).moveInto(items));
  const auto isOfSource = [&](const Tuning &other) { return other.source == cache.nameOf(source); };
  auto place = llvm::find_if(
      items, [&](const Tuning &other) { return isOfSource(other) && other.variant == variant; });
  place = place == items.end() ? items.begin() : items.erase(place);
  if (tuning)
    items.insert(place, *tuning);
  size_t variants = 0;
  std::erase_if(items,
                [&](const Tuning &other) { return isOfSource(other) && ++variants > maxVariants; });
  return llvm::Error::success();
}

std::string CacheEdit::sourceListText() const {
  std::map<std::string, bool> sources;
  for (const Path &source : listed) {
    const auto edited = units.find(source.filename());
    sources[cache.nameOf(source)] = std::ranges::contains(
        edited != units.end()
            ? edited->second
            : llvm::expectedToOptional(cache.tuningsLike(source)).value_or(std::vector<Tuning>()),
        cache.nameOf(source), &Tuning::source);
  }
  return cache.sourceList().textWith(sources);
}

llvm::Error CacheEdit::commit() const {
  std::map<Path, std::vector<Tuning>> all = units;
  std::map<Path, std::string> files;
  // The files of format 1's links go once all that they hold is in those of the units.
  for (const Path &image : namesIn(cache.directory() / "links"))
    files["links" / Path(image).concat(".json")] = "";
  bool hasTunings = false;
  for (const Path &source : cache.sourceNames())
    if (!all.contains(source)) {
      hasTunings = true;
      if (!files.empty())
        CT_CHECK(cache.tuningsLike(source).moveInto(all[source]));
    }
  for (const auto &[source, tunings] : all) {
    files[unitName(source)] = formatChoices(tunings);
    files[profileName(source)] = formatProfiles(tunings);
    hasTunings |= !tunings.empty();
  }
  if (!hasTunings || !listed.empty())
    files[sourceListName] = hasTunings ? sourceListText() : "";
  if (!hasTunings || !isFile(cache.directory() / gitAttributesName))
    files[gitAttributesName] = hasTunings ? gitAttributes : "";
  return writeTogether(cache.directory(), files);
}

} // namespace ct
