#include "driver/cache/explanation.h"

#include "support/format.h"

namespace ct {
namespace json = llvm::json;

std::string Figure::text() const {
  return formatText("{:.2f}x [{:.2f}, {:.2f}]", speedup, low, high);
}

json::Value toJSON(const Figure &figure) {
  return json::Object{{"label", json::fixUTF8(figure.label)},
                      {"speedup", figure.speedup},
                      {"low", figure.low},
                      {"high", figure.high}};
}

bool fromJSON(const json::Value &value, Figure &figure, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("label", figure.label) && fields.map("speedup", figure.speedup) &&
         fields.map("low", figure.low) && fields.map("high", figure.high);
}

json::Value toJSON(const Explanation::Loop &loop) {
  json::Object object{{"index", loop.index}, {"line", loop.line}, {"height", loop.height}};
  if (!loop.note.empty())
    object["note"] = json::fixUTF8(loop.note);
  return object;
}

bool fromJSON(const json::Value &value, Explanation::Loop &loop, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("index", loop.index) && fields.map("line", loop.line) &&
         fields.map("height", loop.height) && fields.mapOptional("note", loop.note);
}

json::Value toJSON(const Explanation::Function &function) {
  return json::Object{{"name", json::fixUTF8(function.name)},
                      {"unit", json::fixUTF8(function.unit)},
                      {"file", json::fixUTF8(function.file)},
                      {"line", function.line},
                      {"share", function.share},
                      {"loops", function.loops}};
}

bool fromJSON(const json::Value &value, Explanation::Function &function, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", function.name) && fields.map("unit", function.unit) &&
         fields.map("file", function.file) && fields.map("line", function.line) &&
         fields.map("share", function.share) && fields.map("loops", function.loops);
}

bool fromJSON(const json::Value &value, Explanation &explanation, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.mapOptional("functions", explanation.functions) &&
         fields.mapOptional("worth", explanation.worth);
}

} // namespace ct
