#include "kb/base.h"

#include "support/json.h"

#include <set>

namespace ct {
namespace json = llvm::json;
namespace {
constexpr int format = 1;
constexpr uint64_t maxBytes = 64 << 20;
constexpr size_t maxSequences = 30;

/// Not so large that its square overflows, either.
bool isAmount(double value, json::Path path) {
  const bool fits = value >= 0 && value <= 1e30;
  if (!fits)
    path.report("not a number from 0 to 1e30");
  return fits;
}

bool areAmounts(const std::map<std::string, double> &values, json::Path path) {
  return llvm::all_of(values, [&](const auto &entry) { return isAmount(entry.second, path); });
}

bool readRecipe(const json::Array *choices, Recipe &recipe, json::Path path) {
  if (!choices || choices->size() > maxChoices) {
    path.report("expected an array of at most 4096 choices");
    return false;
  }
  recipe.resize(choices->size());
  for (size_t index = 0; index < recipe.size(); ++index)
    if (!readChoice((*choices)[index], recipe[index], path.index(index)))
      return false;
  return true;
}

void mergeProgram(TrainedProgram &program, TrainedProgram added) {
  for (const Sequence &sequence : program.sequences)
    if (std::ranges::find(added.sequences, sequence.recipe, &Sequence::recipe) ==
        added.sequences.end())
      added.sequences.push_back(sequence);
  std::ranges::stable_sort(added.sequences, std::greater(), &Sequence::speedup);
  added.sequences.resize(std::min(added.sequences.size(), maxSequences));
  added.reactions.merge(program.reactions);
  added.evaluations = std::max(added.evaluations, program.evaluations);
  program = std::move(added);
}

} // namespace

llvm::Expected<KnowledgeBase> readBase(const Path &path) {
  return readDocument<TrainedProgram>(path, format, maxBytes);
}

llvm::Expected<KnowledgeBase> readBaseIfAny(const Path &path) {
  return isFile(path) ? readBase(path) : KnowledgeBase();
}

llvm::Error writeBase(const Path &path, const KnowledgeBase &base) {
  const std::string text = formatDocument(format, json::Array(base));
  if (text.size() > maxBytes)
    return fail("{} would be larger than the 64 MB that a base may have", path.string());
  return writeFile(path, text);
}

void merge(KnowledgeBase &base, const KnowledgeBase &added) {
  std::map<std::string, size_t> positions;
  for (const auto &[index, program] : llvm::enumerate(base))
    positions.try_emplace(program.name, index);
  for (const TrainedProgram &program : added)
    if (const auto [known, isNew] = positions.try_emplace(program.name, base.size()); isNew)
      base.push_back(program);
    else
      mergeProgram(base[known->second], program);
}

Recipe usablePart(Recipe recipe) {
  std::erase_if(recipe, [](const Choice &choice) {
    json::Path::Root unused;
    return !isInCatalogue(choice, unused);
  });
  return normalised(std::move(recipe));
}

std::vector<Recipe> probes(const KnowledgeBase &base) {
  std::vector<Recipe> recipes;
  std::set<Recipe> seen = {{}};
  for (const TrainedProgram &program : base)
    if (!program.sequences.empty())
      if (Recipe recipe = usablePart(program.sequences.front().recipe); seen.insert(recipe).second)
        recipes.push_back(std::move(recipe));
  return recipes;
}

std::string keyOf(const Recipe &recipe) {
  return hashText(describe(recipe)).substr(0, 8);
}

json::Value toJSON(const Sequence &sequence) {
  return json::Object{{"recipe", sequence.recipe},
                      {"speedup", sequence.speedup},
                      {"low", sequence.low},
                      {"high", sequence.high}};
}

bool fromJSON(const json::Value &value, Sequence &sequence, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields &&
         readRecipe(value.getAsObject()->getArray("recipe"), sequence.recipe,
                    path.field("recipe")) &&
         fields.map("speedup", sequence.speedup) && fields.map("low", sequence.low) &&
         fields.map("high", sequence.high) && isAmount(sequence.speedup, path.field("speedup")) &&
         isAmount(sequence.low, path.field("low")) && isAmount(sequence.high, path.field("high"));
}

json::Value toJSON(const TrainedProgram &program) {
  return json::Object{{"name", program.name},
                      {"features", toObject(program.features)},
                      {"sequences", program.sequences},
                      {"evaluations", program.evaluations},
                      {"cpu", program.cpu},
                      {"llvm", program.llvm},
                      {"command", program.command},
                      {"reactions", toObject(program.reactions)}};
}

bool fromJSON(const json::Value &value, TrainedProgram &program, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", program.name) && fields.map("features", program.features) &&
         fields.map("sequences", program.sequences) &&
         fields.map("evaluations", program.evaluations) && fields.map("cpu", program.cpu) &&
         fields.map("llvm", program.llvm) && fields.map("command", program.command) &&
         fields.mapOptional("reactions", program.reactions) &&
         areAmounts(program.features, path.field("features")) &&
         areAmounts(program.reactions, path.field("reactions"));
}

} // namespace ct
