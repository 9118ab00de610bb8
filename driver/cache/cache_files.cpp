#include "driver/cache/cache_files.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int format = 2;
constexpr uint64_t maxFileBytes = 16 << 20, maxPendingBytes = 256 << 20;
constexpr llvm::StringRef kinds[] = {"units", "links"};

struct Change {
  std::string kind, name;
  json::Array items;
};

/// A cache can come from someone else's repository, and must not aim our writes at other files.
bool fromJSON(const json::Value &value, Change &change, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("kind", change.kind) || !fields.map("name", change.name))
    return false;
  const json::Array *items = value.getAsObject()->getArray("items");
  if (!items || !llvm::is_contained(kinds, change.kind) ||
      Path(change.name).filename() != change.name || !change.name.ends_with(".json") ||
      !llvm::all_of(*items, [](const json::Value &item) { return item.getAsObject(); })) {
    path.report("not a change to a file of the cache");
    return false;
  }
  change.items = *items;
  return true;
}

llvm::Error refuseLink(const Path &folder) {
  std::error_code ignored;
  return std::filesystem::is_symlink(folder, ignored)
             ? fail("{} is a symbolic link; remove it", folder.string())
             : llvm::Error::success();
}

llvm::Error finishPending(const Path &folder) {
  if (!isFile(pendingFile(folder)))
    return llvm::Error::success();
  CT_TRY(changes, readDocument<Change>(pendingFile(folder), format, maxPendingBytes));
  for (const auto &[kind, name, items] : changes)
    CT_CHECK(items.empty() ? removeFile(folder / kind / name)
                           : writeFile(folder / kind / name, formatDocument(format, items)));
  return removeFile(pendingFile(folder));
}

/// What a killed `writeFile` left.
void removeUnfinished(const Path &folder) {
  for (const Path &file : listDirectory(folder))
    if (file.stem().extension() == ".json" && file.extension().native().starts_with(unfinishedMark))
      std::remove(file.c_str());
}

llvm::Error writeLocked(const Path &folder, const json::Array &changes) {
  removeUnfinished(folder);
  for (const llvm::StringRef kind : kinds) {
    CT_CHECK(refuseLink(folder / kind.str()));
    removeUnfinished(folder / kind.str());
  }
  CT_CHECK(finishPending(folder));
  CT_CHECK(writeFile(pendingFile(folder), formatDocument(format, changes)));
  return finishPending(folder);
}

} // namespace

Path pendingFile(const Path &cacheFolder) {
  return cacheFolder / "pending.json";
}

llvm::Expected<json::Value> readCacheFile(const Path &file) {
  if (const Path pending = pendingFile(file.parent_path().parent_path()); isFile(pending))
    for (Change &change :
         llvm::expectedToOptional(readDocument<Change>(pending, format, maxPendingBytes))
             .value_or(std::vector<Change>()))
      if (change.name == file.filename() && change.kind == file.parent_path().filename())
        return std::move(change.items);
  if (!isFile(file))
    return json::Array();
  return readDocumentItems(file, format, maxFileBytes);
}

llvm::Error writeTogether(const Path &cacheFolder, const std::map<Path, json::Array> &files) {
  json::Array changes;
  uint64_t totalBytes = 0;
  for (const auto &[file, items] : files) {
    const uint64_t bytes = formatDocument(format, items).size();
    totalBytes += bytes;
    if (bytes > maxFileBytes || totalBytes > maxPendingBytes / 2)
      return fail("{} would be larger than the limit of {} bytes", file.string(), maxFileBytes);
    if (!items.empty() || isFile(file) || isFile(pendingFile(cacheFolder)))
      changes.push_back(json::Object{{"kind", file.parent_path().filename().string()},
                                     {"name", file.filename().string()},
                                     {"items", json::Array(items)}});
  }
  if (changes.empty())
    return llvm::Error::success();
  // Another user may be writing too. Not every file system can lock a folder.
  std::error_code ignored;
  std::filesystem::create_directories(cacheFolder, ignored);
  const int lock = open(cacheFolder.c_str(), O_RDONLY | O_CLOEXEC);
  if (lock < 0)
    return fail("cannot write in {}: {}", cacheFolder.string(), std::strerror(errno));
  flock(lock, LOCK_EX);
  llvm::Error error = writeLocked(cacheFolder, changes);
  close(lock);
  return error;
}

} // namespace ct
