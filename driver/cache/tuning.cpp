#include "driver/cache/tuning.h"

#include "driver/project/fingerprint.h"
#include "support/installation.h"
#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

std::string sealOf(const Tuning &tuning) {
  std::string text = toJsonText(tuning.bound) + tuning.flags + tuning.compiler;
  if (tuning.merged)
    text += toJsonText<json::Value>(
        json::Array{tuning.merged->link, tuning.merged->members, tuning.merged->recipe});
  return hashText(text);
}

void addResults(json::Object &object, const Confirmed &confirmed, const Explanation &explanation) {
  object["speedup"] = confirmed.speedup;
  object["low"] = confirmed.low;
  object["high"] = confirmed.high;
  object["cpu"] = confirmed.cpu;
  object["functions"] = explanation.functions;
  object["worth"] = explanation.worth;
}

} // namespace

bool readResults(json::ObjectMapper &fields, Confirmed &confirmed, Explanation &explanation) {
  return fields.map("speedup", confirmed.speedup) && fields.map("low", confirmed.low) &&
         fields.map("high", confirmed.high) && fields.map("cpu", confirmed.cpu) &&
         fields.mapOptional("functions", explanation.functions) &&
         fields.mapOptional("worth", explanation.worth);
}

const std::string &compilerIdentity() {
  static const std::string identity = hashText(
      llvm::expectedToOptional(fingerprintFile(clangPath(false))).value_or("") + recipeRevision);
  return identity;
}

/// The recipe's fields lie flat, so that each gets its line.
json::Value toJSON(const Tuning &tuning) {
  json::Object object = std::move(*toJSON(tuning.bound).getAsObject());
  addResults(object, tuning.confirmed, tuning.explanation);
  object["seal"] = sealOf(tuning);
  object["flags"] = tuning.flags;
  object["compiler"] = tuning.compiler;
  object["source"] = tuning.source;
  object["variant"] = tuning.variant;
  object["dependencies"] = toObject(tuning.dependencies);
  if (tuning.merged)
    object["merged"] = *tuning.merged;
  return object;
}

bool fromJSON(const json::Value &value, Tuning &tuning, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::optional<std::string> seal;
  if (!fields || !fromJSON(value, tuning.bound, path) || !fields.map("flags", tuning.flags) ||
      !fields.map("compiler", tuning.compiler) || !fields.map("seal", seal) ||
      !readResults(fields, tuning.confirmed, tuning.explanation) ||
      !fields.map("source", tuning.source) || !fields.map("variant", tuning.variant) ||
      !fields.map("dependencies", tuning.dependencies) || !fields.map("merged", tuning.merged))
    return false;
  if (seal && seal != sealOf(tuning)) {
    path.report("an edit or a merge changed the tuning that was verified");
    return false;
  }
  tuning.bound.recipe = withoutRetired(std::move(tuning.bound.recipe));
  if (tuning.merged)
    tuning.merged->recipe = withoutRetired(std::move(tuning.merged->recipe));
  return true;
}

json::Value toJSON(const Membership &membership) {
  json::Object object{{"image", membership.image},
                      {"link", membership.link},
                      {"members", membership.members},
                      {"recipe", membership.recipe}};
  addResults(object, membership.confirmed, membership.explanation);
  return object;
}

bool fromJSON(const json::Value &value, Membership &membership, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("image", membership.image) && fields.map("link", membership.link) &&
         fields.map("members", membership.members) && fields.map("recipe", membership.recipe) &&
         readResults(fields, membership.confirmed, membership.explanation);
}

} // namespace ct
