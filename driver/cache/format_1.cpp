#include "driver/cache/format_1.h"

#include "driver/cache/cache_files.h"

namespace ct {
namespace {

struct LinkTuning {
  Membership membership;
  BoundRecipe bound;
};

bool fromJSON(const llvm::json::Value &value, LinkTuning &link, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  Membership &membership = link.membership;
  if (!fields || !fromJSON(value, link.bound, path) || !fields.map("image", membership.image) ||
      !readResults(fields, membership.confirmed, membership.explanation))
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

llvm::Error addFormat1Membership(Tuning &tuning, const llvm::json::Object &item,
                                 const Path &cacheFolder) {
  const llvm::json::Array *images = item.getArray("mergedInto");
  if (!images || images->empty())
    return llvm::Error::success();
  const Path name =
      Path(images->front().getAsString().value_or("").str()).filename().concat(".json");
  const Path file = cacheFolder / "links" / name;
  CT_TRY(items, readCacheFile(file));
  CT_TRY(links, parseItems<LinkTuning>(items, file));
  if (!links.empty())
    tuning.merged = partOf(std::move(links.front()), tuning.source);
  return llvm::Error::success();
}

} // namespace ct
