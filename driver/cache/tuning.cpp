#include "driver/cache/tuning.h"

#include "driver/project/fingerprint.h"
#include "support/installation.h"
#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

template <typename T>
std::string sealOf(const T &tuning) {
  return hashText(toJsonText(tuning.bound) + tuning.flags + tuning.compiler);
}

/// The fields that both kinds of tuning have. The recipe's lie flat, so that each gets its line.
template <typename T>
json::Object commonFields(const T &tuning) {
  json::Object object = std::move(*toJSON(tuning.bound).getAsObject());
  object["seal"] = sealOf(tuning);
  object["flags"] = tuning.flags;
  object["compiler"] = tuning.compiler;
  object["speedup"] = tuning.confirmed.speedup;
  object["low"] = tuning.confirmed.low;
  object["high"] = tuning.confirmed.high;
  object["cpu"] = tuning.confirmed.cpu;
  object["functions"] = tuning.explanation.functions;
  object["worth"] = tuning.explanation.worth;
  return object;
}

template <typename T>
bool readCommonFields(const json::Value &value, T &tuning, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::optional<std::string> seal;
  if (!fields || !fromJSON(value, tuning.bound, path) || !fields.map("flags", tuning.flags) ||
      !fields.map("compiler", tuning.compiler) || !fields.map("seal", seal) ||
      !fields.map("speedup", tuning.confirmed.speedup) ||
      !fields.map("low", tuning.confirmed.low) || !fields.map("high", tuning.confirmed.high) ||
      !fields.map("cpu", tuning.confirmed.cpu) ||
      !fields.mapOptional("functions", tuning.explanation.functions) ||
      !fields.mapOptional("worth", tuning.explanation.worth))
    return false;
  const bool isAsVerified = !seal || seal == sealOf(tuning);
  if (!isAsVerified)
    path.report("an edit or a merge changed the tuning that was verified");
  tuning.bound.recipe = withoutRetired(std::move(tuning.bound.recipe));
  return isAsVerified;
}

} // namespace

const std::string &compilerIdentity() {
  static const std::string identity = hashText(
      llvm::expectedToOptional(fingerprintFile(clangPath(false))).value_or("") + recipeRevision);
  return identity;
}

json::Value toJSON(const Tuning &tuning) {
  json::Object object = commonFields(tuning);
  object["source"] = tuning.source;
  object["variant"] = tuning.variant;
  object["dependencies"] = toObject(tuning.dependencies);
  object["mergedInto"] = tuning.mergedInto;
  return object;
}

bool fromJSON(const json::Value &value, Tuning &tuning, json::Path path) {
  json::ObjectMapper fields(value, path);
  return readCommonFields(value, tuning, path) && fields.map("source", tuning.source) &&
         fields.map("variant", tuning.variant) && fields.map("dependencies", tuning.dependencies) &&
         fields.map("mergedInto", tuning.mergedInto);
}

json::Value toJSON(const LinkTuning &tuning) {
  json::Object object = commonFields(tuning);
  json::Array members;
  for (const LinkTuning::Member &member : tuning.members)
    members.push_back(json::Object{{"name", member.name}, {"digest", member.digest}});
  object["image"] = tuning.image;
  object["members"] = std::move(members);
  return object;
}

static bool fromJSON(const json::Value &value, LinkTuning::Member &member, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", member.name) && fields.map("digest", member.digest);
}

bool fromJSON(const json::Value &value, LinkTuning &tuning, json::Path path) {
  json::ObjectMapper fields(value, path);
  return readCommonFields(value, tuning, path) && fields.map("image", tuning.image) &&
         fields.map("members", tuning.members);
}

} // namespace ct
