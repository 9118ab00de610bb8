#include "passes/carry/carry.h"
#include "passes/carry/counters.h"
#include "passes/carry/outlines.h"
#include "tests/helpers/units.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <random>

namespace ct::test {
namespace {

const std::string machine = R"(
  struct State { int top; long sum; };
  int puts(const char *);
  static int twice(int x) { return 2 * x; }
  int (*volatile hook)(int) = twice;
  void fail(void) { puts("bad opcode"); }
  void run(struct State *s, int n) {
    /* first */
    for (int i = 0; i < n; i++)
      switch (i % 100 ? 0 : 1) {
      case 0: /* usual */ s->sum += hook(i); break;
      case 1: s->top -= 3; break;
      default: fail();
      }
  }
  int main(void) { struct State s = {}; run(&s, 10000); return 0; })";

struct Edits : Units {
  Carry carry{.hasOwn = true};
  std::unique_ptr<llvm::Module> edited;

  Edits() {
    UnitProfile profile = profileProgram("a.c", machine);
    BoundRecipe bound{.recipe = {{"profile", "on"}, {"unroll", "4", "run", 0}}};
    bound.outlines = outlineAndRound(*load("a.c"), profile, profile.cost());
    std::tie(bound.counts, bound.values) = std::tie(profile.counts, profile.values);
    carry.tunings = {{bound}};
  }

  Carried after(llvm::StringRef from, llvm::StringRef to, const Arguments &flags = {}) {
    REQUIRE(machine.contains(from));
    edited = module("a.c", llvm::join(llvm::split(machine, from), to), flags);
    return carryOver(*edited, carry).value();
  }

  /// How often the switch is taken to go each way, the default first.
  std::vector<double> waysOfSwitch(const Carried &carried) const {
    const Flows flows = must(flowsOf(*edited, carried.bound.counts));
    const llvm::Function *run = edited->getFunction("run");
    const auto choice = llvm::find_if(llvm::instructions(run), llvm::IsaPred<llvm::SwitchInst>);
    return flows.at(run).ways(&*choice).vec();
  }
};

} // namespace

TEST_CASE_FIXTURE(Edits, "a function is verified until its own code changes") {
  const std::set<std::string> all = {"fail", "main", "run", "twice"};
  CHECK(after("/* first */", "\n\n", {"-O3", "-g", "-fstack-protector-all"}).verified == all);
  CHECK(after("bad opcode", "bad code").verified == std::set<std::string>{"main", "run", "twice"});
  CHECK(after("long sum;", "long sum, added;").verified.contains("run"));
  for (const auto &[from, to] : {std::pair("int top;", "long added; int top;"),
                                 std::pair("-= 3", "-= 4"), std::pair("case 1", "case 2"),
                                 std::pair("i < n", "i <= n"), std::pair("fail();", "twice(1);")})
    CHECK_MESSAGE(!after(from, to).verified.contains("run"), to);
  CHECK(after("/* first */", "", {"-mavx2"}).verified.empty());
}

TEST_CASE_FIXTURE(Edits, "a renamed function keeps its identity, profile and choices") {
  const Carried carried = after("run(", "execute(");
  CHECK(carried.verified == std::set<std::string>{"execute", "fail", "main", "twice"});
  CHECK(carried.bound.counts.at("execute") == carry.tunings[0].bound.counts.at("run"));
  CHECK(describe(carried.bound.recipe) == "profile=on; execute: loop 0 unroll=4");
}

TEST_CASE_FIXTURE(Edits, "a changed constant or offset keeps all counts") {
  CHECK(after("int top;", "long added; int top;").bound.counts == carry.tunings[0].bound.counts);
  CHECK(after("-= 3", "-= 4").bound.counts == carry.tunings[0].bound.counts);
}

TEST_CASE_FIXTURE(Edits, "new blocks get the flow that the others leave") {
  const Carried carried = after("/* usual */", "if (s->top > 7) s->top = hook(0);");
  CHECK(waysOfSwitch(carried) == std::vector<double>{0, 9900, 100});
  CHECK(carried.bound.values.at("run").at(0) == 1);
  CHECK(carried.edited == Arguments{"run"});
}

TEST_CASE_FIXTURE(Edits, "a loop's choices follow it past a new loop") {
  const Carried carried = after("/* first */", "while (s->top) s->top /= 2;");
  CHECK(describe(carried.bound.recipe) == "profile=on; run: loop 1 unroll=4");
  CHECK(waysOfSwitch(carried) == std::vector<double>{0, 9900, 100});
}

TEST_CASE_FIXTURE(Edits, "a function that was rewritten has no counts, and so is not cold") {
  edited = module("a.c", "int run(int a, int b) { return a > b && a % b ? a / b : a ^ b; }");
  CHECK(carryOver(*edited, carry).value().bound.counts.at("run").empty());
}

TEST_CASE_FIXTURE(Edits, "another unit takes only code that moved to it") {
  carry.hasOwn = false;
  CHECK(after("int main(", "int other(").verified.contains("run"));
  edited = module("b.c", "static int twice(int x) { return 2 * x; }"
                         "int main(int n) { return n > 3 ? twice(n) : 1; }");
  CHECK_FALSE(carryOver(*edited, carry));
}

TEST_CASE_FIXTURE(Edits, "a new profile keeps the stored counts unless hot ones moved far") {
  const BoundRecipe &stored = carry.tunings[0].bound;
  for (const auto &[factor, isKept] : {std::pair(1.5, true), std::pair(3.0, false)}) {
    BoundRecipe fresh = stored;
    for (uint64_t &count : fresh.counts.at("run"))
      count = static_cast<uint64_t>(count * factor);
    keepWhatHolds(fresh, stored);
    CHECK((fresh == stored) == isKept);
  }
}

TEST_CASE("any two shapes pair their blocks in order, and only blocks with the same marks") {
  std::mt19937 random(1);
  const auto draw = [&] {
    std::string text(random() % 30, ' ');
    for (char &letter : text)
      letter = "ab@?!"[random() % 5];
    return text;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string one = draw(), other = trial % 2 ? draw() : draw() + one;
    const Shape before(one), now(other);
    size_t least = 0;
    for (const auto &[block, old] : llvm::zip_equal(now.blocks, pairBlocks(before, now)))
      if (old) {
        CHECK(*old >= std::exchange(least, *old + 1));
        CHECK(block.drop_back(2) == before.blocks.at(*old).drop_back(2));
      }
    CHECK(llvm::count(pairBlocks(before, before), std::nullopt) == 0);
  }
}

TEST_CASE("a rounded count is within 5%, and stays as it is when rounded again") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const uint64_t count = random() >> random() % 64, rounded = roundedCount(count);
    CHECK(std::max(count, rounded) - std::min(count, rounded) <= count / 20);
    CHECK(roundedCount(rounded) == rounded);
  }
}

} // namespace ct::test
