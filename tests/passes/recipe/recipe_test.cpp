#include "passes/recipe/catalogue.h"
#include "passes/recipe/request.h"
#include "tests/helpers/checks.h"

#include <random>

using namespace ct;
using namespace ct::test;

namespace {

Recipe randomRecipe(std::mt19937 &random) {
  Recipe recipe;
  for (unsigned count = random() % 40; count > 0; --count) {
    const Entry &entry = catalogue()[random() % catalogue().size()];
    Choice choice{entry.name.str(), entry.values[random() % entry.values.size()].str()};
    if (entry.scope != Scope::Unit && (entry.kind == Entry::Setting || random() % 2))
      choice.function = random() % 2 ? "blur" : "_Z4sortPi";
    if (entry.scope == Scope::Loop)
      choice.loop = random() % 3;
    choose(recipe, choice);
  }
  return recipe;
}

bool isPass(const Choice &choice) {
  return findEntry(choice.entry)->kind == Entry::Pass;
}

Recipe passesOf(Recipe recipe) {
  std::erase_if(recipe, std::not_fn(isPass));
  return recipe;
}

template <typename T>
T throughJson(const T &value) {
  return must(llvm::json::parse<T>(llvm::formatv("{0}", toJSON(value)).str()));
}

} // namespace

TEST_CASE("a request survives JSON") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    BoundRecipe bound{
        "abc", randomRecipe(random), {{"blur", {0, random(), UINT64_MAX}}, {"main", {}}}};
    Request read = throughJson(Request{{bound}, "replies", seed % 2 == 0});
    REQUIRE(read.boundRecipes.size() == 1);
    CHECK(read.boundRecipes[0].digest == bound.digest);
    CHECK((read.boundRecipes[0].recipe == bound.recipe));
    CHECK((read.boundRecipes[0].counts == bound.counts));
    CHECK(read.replyPath == "replies");
    CHECK(read.pretendOldCpu == (seed % 2 == 0));
  }
}

TEST_CASE("normalising keeps the order of passes and forgets that of settings") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Recipe recipe = randomRecipe(random);
    Recipe normal = normalised(recipe);
    CHECK((normalised(normal) == normal));
    CHECK((passesOf(normal) == passesOf(recipe)));

    Recipe settings = recipe;
    std::erase_if(settings, isPass);
    std::shuffle(settings.begin(), settings.end(), random);
    Recipe shuffled = passesOf(recipe);
    llvm::append_range(shuffled, settings);
    CHECK((normalised(shuffled) == normal));
  }
}

TEST_CASE("normalising drops a choice unless its own function has what it needs") {
  Recipe recipe = {{"polly.tile-1", "8", "a"}, {"polly.tile-1", "8", "b"}, {"polly", "on", "b"}};
  CHECK(describe(normalised(recipe)) == "b: polly=on, polly.tile-1=8");
}

TEST_CASE("choosing replaces only the same entry at the same site") {
  Recipe recipe = {{"profile", "on"}, {"polly", "on", "blur"}, {"unroll", "2", "blur", 2}};
  choose(recipe, {"unroll", "4", "blur", 2});
  choose(recipe, {"unroll", "8", "blur", 0});
  CHECK(describe(recipe) == "profile=on; blur: polly=on, loop 2 unroll=4, loop 0 unroll=8");
  CHECK(uses(recipe, "unroll"));
  CHECK_FALSE(uses(recipe, "clone"));
}

TEST_CASE("reading refuses whatever the catalogue does not list") {
  const std::pair<const char *, const char *> cases[] = {
      {R"({"set": "-load", "to": "on"})", "not in the catalogue"},
      {R"({"set": "unroll", "to": "3", "in": "f", "loop": 0})", "not a value"},
      {R"({"set": "unroll", "to": "2", "in": "f"})", "scope"},
      {R"({"set": "unroll", "to": "2", "in": "f", "loop": 4294967296})", "index of a loop"},
      {R"({"set": "polly", "to": "on"})", "scope"},
      {R"({"set": "profile", "to": "on", "in": "f"})", "scope"},
      {R"({"set": "pass.inline", "to": "early", "in": "f"})", "scope"},
      {R"({"set": "pass.gvn", "to": "early", "loop": 1})", "scope"},
      {R"({"set": "profile"})", "missing"}};
  for (const auto &[text, reason] : cases)
    CHECK_MESSAGE(messageOf(llvm::json::parse<Choice>(text)).find(reason) != std::string::npos,
                  text);

  BoundRecipe huge{"abc", Recipe(maxChoices + 1, {"profile", "on"})};
  CHECK(messageOf(llvm::json::parse<BoundRecipe>(llvm::formatv("{0}", toJSON(huge)).str()))
            .starts_with("too many choices"));
}

TEST_CASE("the catalogue keeps its own rules") {
  for (const Entry &entry : catalogue()) {
    CAPTURE(entry.name.str());
    CHECK(findEntry(entry.name) == &entry);
    CHECK((entry.kind == Entry::Pass) == entry.name.starts_with("pass."));
    CHECK((entry.weight >= 0 && entry.weight <= 10));
    REQUIRE_FALSE(entry.values.empty());
    if (!entry.needs.empty()) {
      const Entry *needed = findEntry(entry.needs);
      REQUIRE(needed);
      // `normalised` drops in one step.
      CHECK(needed->needs.empty());
    }
    std::vector<int> numbers;
    for (llvm::StringRef value : entry.values)
      if (int number = 0; !value.getAsInteger(10, number))
        numbers.push_back(number);
    CHECK(llvm::is_sorted(numbers));
  }
}

TEST_CASE("a choice reads back from its line, whatever its function is called") {
  std::mt19937 random(1);
  const std::vector<std::string> pieces = {"f", " in ", " for loop ", "=", "2", " ", "_Z"};
  for (int trial = 0; trial < 2000; ++trial) {
    ct::Choice choice{"unroll", "4", "", static_cast<int>(random() % 4) - 1};
    while (random() % 4)
      choice.function += pieces[random() % pieces.size()];
    CHECK(ct::choiceFromText(toText(choice)) == choice);
  }
  for (const char *text :
       {"", "unroll", "unroll=4 for loop x in f", "unroll=4 for loop -2", "lsr=off in "})
    CHECK_FALSE(ct::choiceFromText(text));
}
