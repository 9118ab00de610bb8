#include "driver/cache/cache.h"

#include "driver/cache/cache_files.h"
#include "driver/cache/format_1.h"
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
  return folder / "units" / (source.filename().string() + ".json");
}

llvm::Expected<std::vector<Tuning>> Cache::tuningsLike(const Path &source) const {
  CT_TRY(items, readCacheFile(unitFile(source)));
  CT_TRY(tunings, parseItems<Tuning>(items, unitFile(source)));
  for (const auto &[tuning, item] : llvm::zip(tunings, *items.getAsArray()))
    CT_CHECK(addFormat1Membership(tuning, *item.getAsObject(), folder));
  return std::move(tunings);
}

std::vector<Path> Cache::sourceNames() const {
  return namesIn(folder / "units");
}

llvm::Expected<size_t> Cache::clear() const {
  std::remove(pendingFile(folder).c_str());
  const std::vector<Path> sources = sourceNames();
  CacheEdit edit(*this);
  for (const Path &source : sources)
    edit.removeAllLike(source);
  CT_CHECK(edit.commit());
  return sources.size();
}

llvm::Error CacheEdit::put(const Path &source, const std::string &variant,
                           const std::optional<Tuning> &tuning) {
  const auto [entry, isNew] = units.try_emplace(cache.unitFile(source));
  std::vector<Tuning> &items = entry->second;
  if (isNew)
    CT_CHECK(cache.tuningsLike(source).moveInto(items));
  size_t variants = tuning.has_value();
  std::erase_if(items, [&](const Tuning &other) {
    return other.source == cache.nameOf(source) &&
           (other.variant == variant || ++variants > maxVariants);
  });
  if (tuning)
    items.insert(items.begin(), *tuning);
  return llvm::Error::success();
}

llvm::Error CacheEdit::commit() const {
  std::map<Path, llvm::json::Array> files;
  for (const auto &[file, tunings] : units)
    files[file] = llvm::json::Array(tunings);
  // The files of format 1's links go once all that they hold is in those of the units.
  if (const Path links = cache.directory() / "links"; !namesIn(links).empty()) {
    for (const Path &source : cache.sourceNames())
      if (!files.contains(cache.unitFile(source))) {
        CT_TRY(tunings, cache.tuningsLike(source));
        files[cache.unitFile(source)] = llvm::json::Array(tunings);
      }
    for (Path image : namesIn(links))
      files[links / image.concat(".json")] = {};
  }
  return files.empty() ? llvm::Error::success() : writeTogether(cache.directory(), files);
}

} // namespace ct
