#include "driver/cache/profile_file.h"

#include "driver/cache/cache_files.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace json = llvm::json;
namespace {

std::string lineOf(json::Array parts) {
  return toJsonText<json::Value>(std::move(parts)) + "\n";
}

std::string functionLines(const BoundRecipe &bound) {
  std::map<std::string, json::Object> functions;
  for (const auto &[name, outline] : bound.outlines)
    functions[name] = std::move(*toJSON(outline).getAsObject());
  for (const auto &[name, counters] : bound.counts)
    functions[name]["counts"] = counters;
  for (const auto &[name, triples] : bound.values)
    functions[name]["values"] = triples;
  std::string text;
  for (auto &[name, fields] : functions)
    text += lineOf(json::Array{"function", name, std::move(fields)});
  return text;
}

std::string profileSeal(const BoundRecipe &bound, const std::string &functionLines) {
  return hashText(formatText("{} {} {}\n", bound.digest, bound.pinsArithmetic, bound.hotCount) +
                  functionLines);
}

std::string explanationLine(llvm::StringRef kind, const Explanation &explanation) {
  if (explanation.functions.empty() && explanation.worth.empty())
    return "";
  return lineOf(json::Array{
      kind, json::Object{{"functions", explanation.functions}, {"worth", explanation.worth}}});
}

/// The lines on one tuning.
struct Section {
  Tuning &tuning;
  std::string seal, functionLines;

  bool readCode(const json::Value &value, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("digest", tuning.bound.digest) &&
           fields.map("flags", tuning.flags) &&
           fields.map("essentialFlags", tuning.essentialFlags) &&
           fields.map("compiler", tuning.compiler) && fields.map("timed", tuning.isTimed) &&
           fields.map("pinsArithmetic", tuning.bound.pinsArithmetic) &&
           fields.map("hotCount", tuning.bound.hotCount) && fields.map("seal", seal);
  }

  bool readFunction(const std::string &name, const json::Value &value, json::Path path) {
    BoundRecipe &bound = tuning.bound;
    const json::Object *fields = value.getAsObject();
    const auto read = [&](llvm::StringLiteral key, Counts &into) {
      into.erase(name);
      return !fields->get(key) || fromJSON(*fields->get(key), into[name], path.field(key));
    };
    bound.outlines.erase(name);
    return fields && read("counts", bound.counts) && read("values", bound.values) &&
           (!fields->get("identity") || fromJSON(value, bound.outlines[name], path));
  }

  bool read(llvm::StringRef kind, const json::Array &parts, json::Path path) {
    if (parts.size() == 3) {
      const std::string name = parts[1].getAsString().value_or("").str();
      return kind == "file" ? fromJSON(parts[2], tuning.dependencies[name], path)
                            : kind == "function" && readFunction(name, parts[2], path);
    }
    if (kind == "explain-merged")
      return !tuning.merged || fromJSON(parts[1], tuning.merged->explanation, path);
    return kind == "code" ? readCode(parts[1], path)
                          : kind == "explain" && fromJSON(parts[1], tuning.explanation, path);
  }
};

} // namespace

std::string formatProfiles(const std::vector<Tuning> &tunings) {
  std::string text = tunings.empty() ? "" : lineOf(json::Array{"format", cacheFormat});
  for (const Tuning &tuning : tunings) {
    const BoundRecipe &bound = tuning.bound;
    const std::string functions = functionLines(bound);
    text += lineOf(json::Array{"unit", tuning.source, tuning.variant});
    text += lineOf(json::Array{"code", json::Object{{"digest", bound.digest},
                                                    {"flags", tuning.flags},
                                                    {"essentialFlags", tuning.essentialFlags},
                                                    {"compiler", tuning.compiler},
                                                    {"timed", tuning.isTimed},
                                                    {"pinsArithmetic", bound.pinsArithmetic},
                                                    {"hotCount", bound.hotCount},
                                                    {"seal", profileSeal(bound, functions)}}});
    for (const auto &[name, hash] : tuning.dependencies)
      text += lineOf(json::Array{"file", name, hash});
    text += functions + explanationLine("explain", tuning.explanation);
    if (tuning.merged)
      text += explanationLine("explain-merged", tuning.merged->explanation);
  }
  return text;
}

llvm::Error addProfiles(std::vector<Tuning> &tunings, llvm::StringRef text, const Path &file) {
  std::vector<Section> sections;
  sections.reserve(tunings.size());
  for (Tuning &tuning : tunings)
    sections.push_back({tuning});
  auto section = sections.end();
  size_t number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line = line.rtrim(); line.empty())
      continue;
    CT_TRY(value, parseStoredJson(line, file));
    const json::Array *parts = value.getAsArray();
    const llvm::StringRef kind =
        parts && parts->size() >= 2 ? parts->front().getAsString().value_or("") : "";
    json::Path::Root root;
    if (kind == "format")
      CT_CHECK(requireKnownFormat(parts->back().getAsInteger().value_or(0), cacheFormat, file));
    else if (kind == "unit")
      section = llvm::find_if(sections, [&](const Section &one) {
        return (*parts)[1] == one.tuning.source && parts->back() == one.tuning.variant;
      });
    else if (kind.empty() || (section != sections.end() && !section->read(kind, *parts, root)))
      return fail("{} is damaged in line {}", file.string(), number);
    if (kind == "function" && section != sections.end())
      section->functionLines += line.str() + "\n";
  }
  for (const Section &one : sections)
    if (!one.seal.empty() && one.seal != profileSeal(one.tuning.bound, one.functionLines))
      one.tuning.bound.digest.clear();
  return llvm::Error::success();
}

} // namespace ct
