#include "driver/cache/cache.h"

#include "driver/support/installation.h"
#include "driver/support/json.h"

#include <unistd.h>

namespace ct {
namespace {

constexpr const char *cacheName = ".clang-tune";
constexpr int format = 1;
constexpr uint64_t maxFileBytes = 16 << 20;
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

template <typename T>
llvm::Expected<std::vector<T>> readItems(const Path &file) {
  if (!isFile(file))
    return std::vector<T>();
  return readDocument<T>(file, format, maxFileBytes);
}

llvm::Error writeItems(const Path &file, const llvm::json::Array &items) {
  // A cache can come from someone else's repository, and must not aim our writes at other files.
  std::error_code error;
  if (std::filesystem::is_symlink(file.parent_path(), error))
    return fail("{0} is a symbolic link; remove it", file.parent_path().string());
  if (items.empty()) {
    std::filesystem::remove(file, error);
    return error ? fail("cannot remove {0}: {1}", file.string(), error.message())
                 : llvm::Error::success();
  }
  const std::string text = formatDocument(format, items);
  if (text.size() > maxFileBytes)
    return fail("{0} would be larger than the limit of {1} bytes", file.string(), maxFileBytes);
  return writeFile(file, text);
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

Path Cache::linkFile(const Path &image) const {
  return folder / "links" / (image.filename().string() + ".json");
}

llvm::Expected<std::vector<Tuning>> Cache::tuningsLike(const Path &source) const {
  return readItems<Tuning>(unitFile(source));
}

llvm::Error Cache::put(const Path &source, const std::string &variant,
                       const std::optional<Tuning> &tuning) const {
  CT_TRY(existing, tuningsLike(source));
  llvm::json::Array items;
  if (tuning)
    items.push_back(*tuning);
  size_t variants = items.size();
  for (const Tuning &other : existing)
    if (other.source != nameOf(source) || (other.variant != variant && ++variants <= maxVariants))
      items.push_back(other);
  return writeItems(unitFile(source), items);
}

bool Cache::hasLinkTuning(const Path &image) const {
  return isFile(linkFile(image));
}

llvm::Expected<std::optional<LinkTuning>> Cache::linkTuning(const Path &image) const {
  CT_TRY(tunings, readItems<LinkTuning>(linkFile(image)));
  return tunings.empty() ? std::nullopt : std::optional(tunings.front());
}

llvm::Error Cache::putLink(const Path &image, const std::optional<LinkTuning> &tuning) const {
  return writeItems(linkFile(image), tuning ? llvm::json::Array{*tuning} : llvm::json::Array());
}

std::vector<Path> Cache::sourceNames() const {
  return namesIn(folder / "units");
}

std::vector<Path> Cache::imageNames() const {
  return namesIn(folder / "links");
}

llvm::Expected<size_t> Cache::clear() const {
  const std::vector<Path> sources = sourceNames(), images = imageNames();
  for (const Path &source : sources)
    CT_CHECK(writeItems(unitFile(source), {}));
  for (const Path &image : images)
    CT_CHECK(writeItems(linkFile(image), {}));
  return sources.size() + images.size();
}

} // namespace ct
