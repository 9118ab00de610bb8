#include "driver/cache/cache_files.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ct {
namespace json = llvm::json;
namespace {

constexpr uint64_t maxFileBytes = 16 << 20, maxPendingBytes = 256 << 20;
constexpr llvm::StringRef kinds[] = {"units", "profiles", "links"};

struct FileChange {
  std::string kind, name; ///< The folder in the cache, if any, and the file.
  std::string text;
};

/// A cache can come from someone else's repository, and must not aim our writes at other files.
bool isCacheFile(const FileChange &change) {
  if (change.kind.empty())
    return change.name == sourceListName || change.name == gitAttributesName;
  return llvm::is_contained(kinds, change.kind) && Path(change.name).filename() == change.name &&
         change.name.ends_with(change.kind == "profiles" ? ".jsonl" : ".json");
}

bool fromJSON(const json::Value &value, FileChange &change, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("kind", change.kind) || !fields.map("name", change.name) ||
      !fields.mapOptional("text", change.text))
    return false;
  // Format 1 has a document's items in place of its text.
  if (const json::Array *items = value.getAsObject()->getArray("items"); items && !items->empty())
    change.text =
        toJsonText<json::Value>(json::Object{{"format", 1}, {"items", json::Array(*items)}});
  if (!isCacheFile(change))
    path.report("not a change to a file of the cache");
  return isCacheFile(change);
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
  CT_TRY(changes, readDocument<FileChange>(pendingFile(folder), cacheFormat, maxPendingBytes));
  for (const auto &[kind, name, text] : changes)
    CT_CHECK(text.empty() ? removeFile(folder / kind / name)
                          : writeFile(folder / kind / name, text));
  return removeFile(pendingFile(folder));
}

/// What a killed `writeFile` left.
void removeUnfinished(const Path &folder) {
  for (const Path &file : listDirectory(folder))
    if (file.extension().native().starts_with(unfinishedMark))
      std::remove(file.c_str());
}

llvm::Error writeLocked(const Path &folder, const json::Array &changes) {
  removeUnfinished(folder);
  for (const llvm::StringRef kind : kinds) {
    CT_CHECK(refuseLink(folder / kind.str()));
    removeUnfinished(folder / kind.str());
  }
  CT_CHECK(finishPending(folder));
  CT_CHECK(writeFile(pendingFile(folder), formatDocument(cacheFormat, changes)));
  return finishPending(folder);
}

} // namespace

Path pendingFile(const Path &cacheFolder) {
  return cacheFolder / "pending.json";
}

llvm::Expected<std::string> readCacheText(const Path &cacheFolder, const Path &name) {
  if (const Path pending = pendingFile(cacheFolder); isFile(pending))
    for (FileChange &change :
         llvm::expectedToOptional(readDocument<FileChange>(pending, cacheFormat, maxPendingBytes))
             .value_or(std::vector<FileChange>()))
      if (Path(change.kind) / change.name == name)
        return std::move(change.text);
  if (!isFile(cacheFolder / name))
    return "";
  // An empty file is damage, and must not pass for none.
  CT_TRY(text, readFile(cacheFolder / name, maxFileBytes));
  return text.empty() ? "\n" : std::move(text);
}

llvm::Expected<json::Value> readCacheItems(const Path &cacheFolder, const Path &name) {
  CT_TRY(text, readCacheText(cacheFolder, name));
  if (text.empty())
    return json::Array();
  return parseDocumentItems(text, cacheFolder / name, cacheFormat);
}

llvm::Error writeTogether(const Path &cacheFolder, const std::map<Path, std::string> &files) {
  json::Array changes;
  uint64_t totalBytes = 0;
  for (const auto &[name, text] : files) {
    totalBytes += text.size();
    if (text.size() > maxFileBytes || totalBytes > maxPendingBytes / 2)
      return fail("{} would be larger than the limit of {} bytes", (cacheFolder / name).string(),
                  maxFileBytes);
    if (llvm::expectedToOptional(readCacheText(cacheFolder, name)) != text ||
        isFile(pendingFile(cacheFolder)))
      changes.push_back(json::Object{{"kind", name.parent_path().string()},
                                     {"name", name.filename().string()},
                                     {"text", text}});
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
