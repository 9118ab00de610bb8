#include "driver/cache/format_1.h"

#include "driver/cache/cache_files.h"

namespace ct {
namespace {

struct UnitTuning {
  Tuning tuning;
  std::vector<std::string> mergedInto;
};

bool fromJSON(const llvm::json::Value &value, UnitTuning &unit, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  Tuning &tuning = unit.tuning;
  std::optional<std::string> seal;
  if (!fields || !fromJSON(value, tuning.bound, path) || !fields.map("flags", tuning.flags) ||
      !fields.map("compiler", tuning.compiler) || !fields.map("seal", seal) ||
      !fromJSON(value, tuning.confirmed, path) || !fromJSON(value, tuning.explanation, path) ||
      !fields.map("source", tuning.source) || !fields.map("variant", tuning.variant) ||
      !fields.map("dependencies", tuning.dependencies) ||
      !fields.mapOptional("mergedInto", unit.mergedInto))
    return false;
  if (seal && seal != hashText(toJsonText(tuning.bound) + tuning.flags + tuning.compiler)) {
    path.report(brokenSeal);
    return false;
  }
  tuning.bound.recipe = withoutRetired(std::move(tuning.bound.recipe));
  return true;
}

struct LinkTuning {
  Membership membership;
  BoundRecipe bound;
};

bool fromJSON(const llvm::json::Value &value, LinkTuning &link, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  Membership &membership = link.membership;
  if (!fields || !fromJSON(value, link.bound, path) || !fields.map("image", membership.image) ||
      !fromJSON(value, membership.confirmed, path) ||
      !fromJSON(value, membership.explanation, path))
    return false;
  const llvm::json::Array *members = value.getAsObject()->getArray("members");
  membership.members = members ? std::ssize(*members) : 0;
  membership.link = link.bound.digest;
  return true;
}

/// Static functions of one name had their unit's number added.
std::string nameInSource(llvm::StringRef merged) {
  return merged.rsplit(".unit").first.str();
}

Membership partOf(LinkTuning link, const std::string &source) {
  std::vector<Explanation::Function> &functions = link.membership.explanation.functions;
  std::erase_if(functions, [&](const Explanation::Function &one) { return one.unit != source; });
  for (Choice choice : withoutRetired(link.bound.recipe))
    if (choice.function.empty() ||
        std::ranges::contains(functions, choice.function, &Explanation::Function::name)) {
      choice.function = nameInSource(choice.function);
      link.membership.recipe.push_back(std::move(choice));
    }
  for (Explanation::Function &function : functions)
    function.name = nameInSource(function.name);
  return link.membership;
}

} // namespace

bool areFormat1Items(const llvm::json::Value &items) {
  return llvm::any_of(*items.getAsArray(), [](const llvm::json::Value &item) {
    return item.getAsObject() && item.getAsObject()->get("digest");
  });
}

llvm::Expected<std::vector<Tuning>> readFormat1(const llvm::json::Value &items, const Path &file,
                                                const Path &cacheFolder) {
  CT_TRY(units, parseItems<UnitTuning>(items, file));
  std::vector<Tuning> tunings;
  for (auto &[tuning, images] : units) {
    if (!images.empty()) {
      const Path name = "links" / Path(images.front()).filename().concat(".json");
      CT_TRY(linkItems, readCacheItems(cacheFolder, name));
      CT_TRY(links, parseItems<LinkTuning>(linkItems, cacheFolder / name));
      if (!links.empty())
        tuning.merged = partOf(std::move(links.front()), tuning.source);
    }
    tunings.push_back(std::move(tuning));
  }
  return tunings;
}

} // namespace ct
