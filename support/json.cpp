#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

/// LLVM's parser recurses, so deep nesting would overflow the stack.
bool nestsTooDeeply(llvm::StringRef text) {
  constexpr int maxDepth = 32;
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size() && depth <= maxDepth; ++i) {
    if (text[i] == '"')
      inString = !inString;
    else if (inString)
      i += text[i] == '\\';
    else
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
  }
  return depth > maxDepth;
}

} // namespace

std::string formatDocument(int format, const json::Array &items) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  out.object([&] {
    out.attribute("format", format);
    out.attributeArray("items", [&] {
      for (const json::Value &item : items)
        out.object([&] {
          for (const auto *field : json::sortedElements(*item.getAsObject())) {
            out.attributeBegin(field->first);
            out.rawValue(toJsonText(field->second));
            out.attributeEnd();
          }
        });
    });
  });
  return text + "\n";
}

llvm::Expected<json::Value> parseStoredJson(llvm::StringRef text, const Path &path) {
  text.consume_front("\xEF\xBB\xBF");
  if (text.starts_with("<<<<<<< ") || text.contains("\n<<<<<<< "))
    return fail("{} has git conflict markers: take one side whole, with `git checkout --ours` or "
                "`--theirs`",
                path.string());
  if (nestsTooDeeply(text))
    return fail("{} is damaged: it nests too deeply", path.string());
  llvm::Expected<json::Value> document = json::parse(text);
  if (!document)
    return fail("{} is damaged: {}", path.string(), llvm::toString(document.takeError()));
  return document;
}

llvm::Error requireKnownFormat(int64_t found, int format, const Path &path) {
  if (found >= 1 && found <= format)
    return llvm::Error::success();
  return fail("{} has format {} and this clang-tune reads format {}; upgrade clang-tune",
              path.string(), found, format);
}

llvm::Expected<json::Value> parseDocumentItems(llvm::StringRef text, const Path &path, int format) {
  CT_TRY(document, parseStoredJson(text, path));
  json::Object *object = document.getAsObject();
  if (!object || !object->getInteger("format") || !object->getArray("items"))
    return fail("{} is damaged: it needs \"format\" and \"items\"", path.string());
  CT_CHECK(requireKnownFormat(*object->getInteger("format"), format, path));
  return std::move((*object)["items"]);
}

llvm::Expected<json::Value> readDocumentItems(const Path &path, int format, uint64_t limit) {
  CT_TRY(content, readFile(path, limit));
  return parseDocumentItems(content, path, format);
}

} // namespace ct
