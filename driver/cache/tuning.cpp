#include "driver/cache/tuning.h"

#include "driver/project/fingerprint.h"
#include "passes/recipe/catalogue.h"
#include "support/installation.h"
#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

json::Array linesOf(const Recipe &recipe) {
  return json::Array(llvm::map_range(recipe, toText));
}

/// Retired entries stay, since the seal covers them.
bool readLines(const json::Value &item, Recipe &recipe, json::Path path) {
  std::vector<std::string> lines;
  if (!json::ObjectMapper(item, path).map("recipe", lines))
    return false;
  json::Path list = path.field("recipe");
  for (const auto &[index, line] : llvm::enumerate(lines)) {
    const std::optional<Choice> choice = choiceFromText(line);
    if (!choice || index >= maxChoices) {
      list.index(index).report(choice ? llvm::StringLiteral("too many choices")
                                      : llvm::StringLiteral("not a choice"));
      return false;
    }
    if (!isRetired(choice->entry) && !isInCatalogue(*choice, list.index(index)))
      return false;
    recipe.push_back(*choice);
  }
  return true;
}

std::string sealOf(const Tuning &tuning) {
  return hashText(toJsonText<json::Value>(json::Array{
      linesOf(tuning.bound.recipe), linesOf(tuning.merged ? tuning.merged->recipe : Recipe())}));
}

json::Object fieldsOf(const Recipe &recipe, const Confirmed &confirmed) {
  return json::Object{{"recipe", linesOf(recipe)},
                      {"speedup", confirmed.speedup},
                      {"low", confirmed.low},
                      {"high", confirmed.high},
                      {"cpu", confirmed.cpu}};
}

} // namespace

int64_t Tuning::hotTime() const {
  int64_t time = 0;
  for (const auto &[function, outline] : bound.outlines)
    time += outline.time;
  return time;
}

const std::string &compilerIdentity() {
  static const std::string identity = hashText(
      llvm::expectedToOptional(fingerprintFile(clangPath(false))).value_or("") + recipeRevision);
  return identity;
}

bool fromJSON(const json::Value &value, Confirmed &confirmed, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("speedup", confirmed.speedup) && fields.map("low", confirmed.low) &&
         fields.map("high", confirmed.high) && fields.map("cpu", confirmed.cpu);
}

json::Value toJSON(const Tuning &tuning) {
  json::Object object = fieldsOf(tuning.bound.recipe, tuning.confirmed);
  object["seal"] = sealOf(tuning);
  object["source"] = tuning.source;
  object["variant"] = tuning.variant;
  object["winner"] = tuning.winner;
  if (tuning.merged)
    object["merged"] = *tuning.merged;
  return object;
}

bool fromJSON(const json::Value &value, Tuning &tuning, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::optional<std::string> seal;
  if (!fields || !readLines(value, tuning.bound.recipe, path) || !fields.map("seal", seal) ||
      !fromJSON(value, tuning.confirmed, path) || !fields.map("source", tuning.source) ||
      !fields.map("variant", tuning.variant) || !fields.map("winner", tuning.winner) ||
      !fields.map("merged", tuning.merged))
    return false;
  if (seal && seal != sealOf(tuning)) {
    path.report(brokenSeal);
    return false;
  }
  tuning.bound.recipe = withoutRetired(std::move(tuning.bound.recipe));
  if (tuning.merged)
    tuning.merged->recipe = withoutRetired(std::move(tuning.merged->recipe));
  return true;
}

json::Value toJSON(const Membership &membership) {
  json::Object object = fieldsOf(membership.recipe, membership.confirmed);
  object["image"] = membership.image;
  object["link"] = membership.link;
  object["members"] = membership.members;
  return object;
}

bool fromJSON(const json::Value &value, Membership &membership, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("image", membership.image) && fields.map("link", membership.link) &&
         fields.map("members", membership.members) && readLines(value, membership.recipe, path) &&
         fromJSON(value, membership.confirmed, path);
}

} // namespace ct
