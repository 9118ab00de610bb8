#pragma once

#include "support/files.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <map>

namespace ct {

template <typename T>
std::string toJsonText(const T &value) {
  return llvm::formatv("{0}", llvm::json::Value(value)).str();
}

template <typename T>
llvm::json::Object toObject(const std::map<std::string, T> &entries) {
  llvm::json::Object object;
  for (const auto &[key, value] : entries)
    object[key] = value;
  return object;
}

/// Our stored documents are {"format": N, "items": [...]}. Each item's fields get a line each, so
/// that a change shows as a small diff.
std::string formatDocument(int format, const llvm::json::Array &items);

/// The items of a stored document. Refuses a later format, and a file above `limit` bytes.
llvm::Expected<llvm::json::Value> readDocumentItems(const Path &path, int format, uint64_t limit);
llvm::Expected<llvm::json::Value> parseDocumentItems(llvm::StringRef text, const Path &path,
                                                     int format);

/// JSON from a file that may have been edited or merged. `path` is for the messages.
llvm::Expected<llvm::json::Value> parseStoredJson(llvm::StringRef text, const Path &path);
llvm::Error requireKnownFormat(int64_t found, int format, const Path &path);

template <typename T>
llvm::Expected<std::vector<T>> parseItems(const llvm::json::Value &items, const Path &path) {
  std::vector<T> result;
  llvm::json::Path::Root root("items");
  if (!fromJSON(items, result, root))
    return fail("{} is damaged: {}", path.string(), llvm::toString(root.getError()));
  return result;
}

template <typename T>
llvm::Expected<std::vector<T>> readDocument(const Path &path, int format, uint64_t limit) {
  CT_TRY(items, readDocumentItems(path, format, limit));
  return parseItems<T>(items, path);
}

} // namespace ct
