#include "passes/recipe/recipe.h"

#include "passes/recipe/catalogue.h"
#include "support/json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <climits>
#include <set>

namespace ct {
namespace {

bool isPass(const Choice &choice) {
  const Entry *entry = findEntry(choice.entry);
  return entry && entry->kind == Entry::Pass;
}

bool siteFits(const Choice &choice, const Entry &entry) {
  if (choice.function.empty())
    return choice.loop == -1 && (entry.scope == Scope::Unit || entry.kind == Entry::Pass);
  return entry.scope == (choice.loop == -1 ? Scope::Function : Scope::Loop);
}

bool refuse(llvm::json::Path path, llvm::StringLiteral reason) {
  path.report(reason);
  return false;
}

} // namespace

void choose(Recipe &recipe, const Choice &choice) {
  auto old = llvm::find_if(recipe, [&](const Choice &c) { return c.sameSiteAndEntry(choice); });
  if (old == recipe.end())
    recipe.push_back(choice);
  else
    *old = choice;
}

bool uses(const Recipe &recipe, llvm::StringRef entry) {
  return llvm::any_of(recipe, [&](const Choice &choice) { return choice.entry == entry; });
}

bool actsEarly(const Choice &choice) {
  return choice.function.empty() || choice.value == places::early ||
         choice.entry.starts_with("inline") ||
         findEntry(choice.entry)->effect.means == Effect::EarlyLoopHint ||
         (choice.entry == entries::conditions && choice.value == "select");
}

bool rewritesNests(const Choice &choice) {
  return choice.entry == entries::polly || choice.entry == entries::widen;
}

bool needsVerifiedCode(const Choice &choice) {
  return findEntry(choice.entry)->reach == Reach::VerifiedCode;
}

Recipe withoutRetired(Recipe recipe) {
  std::erase_if(recipe, [](const Choice &choice) { return isRetired(choice.entry); });
  return recipe;
}

Recipe normalised(Recipe recipe) {
  recipe = withoutRetired(std::move(recipe));
  std::set<std::pair<std::string, std::string>> chosen;
  for (const Choice &choice : recipe)
    chosen.emplace(choice.function, choice.entry);
  std::erase_if(recipe, [&](const Choice &choice) {
    const Entry *entry = findEntry(choice.entry);
    return entry && !entry->needs.empty() &&
           !chosen.contains({choice.function, entry->needs.str()});
  });

  Recipe sorted;
  llvm::copy_if(recipe, std::back_inserter(sorted), std::not_fn(isPass));
  llvm::sort(sorted, [](const Choice &a, const Choice &b) {
    return std::tie(a.function, a.loop, a) < std::tie(b.function, b.loop, b);
  });
  llvm::copy_if(recipe, std::back_inserter(sorted), isPass);
  return sorted;
}

Settings settingsOf(const Choice &choice) {
  llvm::StringRef chosen = choice.value;
  if (chosen == "on" || chosen == "off")
    chosen = chosen == "on" ? "true" : "false";

  Settings settings;
  for (llvm::StringRef word : llvm::split(findEntry(choice.entry)->effect.settings, ' ')) {
    auto [name, value] = word.split('=');
    if (!name.empty())
      settings[name.str()] = value == "{}" ? chosen : value;
  }
  return settings;
}

std::string describe(const Recipe &recipe) {
  if (recipe.empty())
    return "no changes";
  std::string text;
  const Choice *previous = nullptr;
  for (const Choice &choice : recipe) {
    if (previous && previous->function == choice.function) {
      text += ", ";
    } else {
      if (previous)
        text += "; ";
      if (!choice.function.empty())
        text += choice.function + ": ";
    }
    if (choice.loop >= 0)
      text += "loop " + std::to_string(choice.loop) + " ";
    text += choice.entry + "=" + choice.value;
    previous = &choice;
  }
  return text;
}

std::string toText(const Choice &choice) {
  return choice.entry + "=" + choice.value +
         (choice.loop < 0 ? "" : " for loop " + std::to_string(choice.loop)) +
         (choice.function.empty() ? "" : " in " + choice.function);
}

std::optional<Choice> choiceFromText(llvm::StringRef text) {
  const auto [head, function] = text.split(" in ");
  const auto [setting, loop] = head.split(" for loop ");
  const auto [entry, value] = setting.split('=');
  Choice choice{entry.str(), value.str(), function.str()};
  llvm::to_integer(loop, choice.loop, 10);
  return toText(choice) == text ? std::optional(choice) : std::nullopt;
}

llvm::json::Value toJSON(const Choice &choice) {
  llvm::json::Object object{{"set", choice.entry}, {"to", choice.value}};
  if (!choice.function.empty())
    object["in"] = choice.function;
  if (choice.loop >= 0)
    object["loop"] = choice.loop;
  return object;
}

bool readChoice(const llvm::json::Value &value, Choice &choice, llvm::json::Path path) {
  choice = {};
  int64_t loop = -1;
  llvm::json::ObjectMapper object(value, path);
  if (!object || !object.map("set", choice.entry) || !object.map("to", choice.value) ||
      !object.mapOptional("in", choice.function) || !object.mapOptional("loop", loop))
    return false;
  choice.loop = static_cast<int>(loop);
  return (loop >= -1 && loop <= INT_MAX) || refuse(path.field("loop"), "not the index of a loop");
}

bool isInCatalogue(const Choice &choice, llvm::json::Path path) {
  const Entry *entry = findEntry(choice.entry);
  if (!entry)
    return refuse(path.field("set"), "not in the catalogue");
  if (!llvm::is_contained(entry->values, choice.value))
    return refuse(path.field("to"), "not a value of this entry");
  return siteFits(choice, *entry) || refuse(path, "the site is not of this entry's scope");
}

bool fromJSON(const llvm::json::Value &value, Choice &choice, llvm::json::Path path) {
  return readChoice(value, choice, path) &&
         (isRetired(choice.entry) || isInCatalogue(choice, path));
}

llvm::json::Value toJSON(const Outline &outline) {
  llvm::json::Object object{{"identity", outline.identity}};
  if (!outline.shape.empty())
    object["shape"] = outline.shape;
  if (outline.time)
    object["time"] = outline.time;
  return object;
}

bool fromJSON(const llvm::json::Value &value, Outline &outline, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("identity", outline.identity) &&
         object.mapOptional("shape", outline.shape) && object.mapOptional("time", outline.time) &&
         ((outline.time >= 0 && outline.time <= wholeTime) ||
          refuse(path.field("time"), "not a part of the whole time"));
}

llvm::json::Value toJSON(const BoundRecipe &bound) {
  llvm::json::Object object{
      {"digest", bound.digest}, {"recipe", bound.recipe}, {"counts", toObject(bound.counts)}};
  if (bound.pinsArithmetic)
    object["pinsArithmetic"] = true;
  if (!bound.values.empty())
    object["values"] = toObject(bound.values);
  if (bound.hotCount)
    object["hotCount"] = bound.hotCount;
  if (!bound.outlines.empty())
    object["outlines"] = toObject(bound.outlines);
  return object;
}

bool fromJSON(const llvm::json::Value &value, BoundRecipe &bound, llvm::json::Path path) {
  bound = {};
  llvm::json::ObjectMapper object(value, path);
  if (!object || !object.map("digest", bound.digest) || !object.map("recipe", bound.recipe) ||
      !object.mapOptional("counts", bound.counts) || !object.mapOptional("values", bound.values) ||
      !object.mapOptional("hotCount", bound.hotCount) ||
      !object.mapOptional("outlines", bound.outlines) ||
      !object.mapOptional("pinsArithmetic", bound.pinsArithmetic))
    return false;
  return bound.recipe.size() <= maxChoices || refuse(path.field("recipe"), "too many choices");
}

} // namespace ct
