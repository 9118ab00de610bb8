#include "driver/cache/tuning.h"
#include "passes/recipe/catalogue.h"
#include "tests/passes/plugin/sample.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>

#include <set>

using namespace ct;
using namespace ct::test;

namespace {

/// Choices that each change the sample's object when put between `before` and `after`.
struct Witnesses {
  const char *sample;
  std::string before;
  const char *choices;
  const char *after = "";
};

const std::string replaced = "pipeline=replace ";
const std::string inRegisters = replaced + "pass.sroa=early ";

const Witnesses witnesses[] = {
    {"branches.c", "",
     "pipeline=replace profile=on inline-instruction-cost=1 inline-call-penalty=300 lsr=off "
     "load-pre=off slp-threshold=-8 speculation-threshold=16 cmov-to-branch=off "
     "jump-threading-threshold=20 sink-common=off jump-table-entries=2 ext-tsp-layout=on "
     "precise-loop-rotation=on tail-duplication=0 dispatch-duplication=0 align-jump-targets=4 "
     "scheduler=off scheduler-direction=topdown machine-licm=off regalloc-reverse=on "
     "tune-cpu=znver3 inline=always inline=never inline-callees=600 conditions=select "
     "conditions=branch jump-tables=off align=32 align-loops=32 unroll=2 peel=1"},
    {"loops.c", "",
     "unroll-threshold=50 unroll-partial-threshold=0 unroll-runtime=off unroll-multi-exit=on "
     "unswitch-threshold=0 lsr-instruction-cost=off vectorize-widest=on vectorize-strided=off "
     "vector-interleave=1 all-cmovs-to-branches=on defer-errno=on "
     "keep-rolled=on vector-width=1 interleave=1 predicated-tail=on clone=avx2"},
    {"loops.c", "clone=avx512 ", "tail-merging=off vector-bits=128 gathers=on"},
    {"tables.c", "", "prefetch-hashed=2 prefetch-indexed=8"},
    {"nests.c", "", "polly=on"},
    {"nests.c", "polly=on ",
     "polly.tile-1=4 polly.tile-2=8 polly.tile-3=32 polly.tiling=off polly.register-1=1 "
     "polly.register-2=1 polly.innermost=1 polly.interleave=2 polly.vector-width=1"},
    {"stages.c", "polly=on ",
     "polly.cluster=on polly.fusion=on polly.outer-parallel=on polly.unprofitable=on "
     "polly.hoist-loads=on polly.predicated-tail=on"},
    {"stages.c", "polly=on polly.outer-parallel=on ", "polly.reschedule=off"},
    {"rows.c", "polly=on ", "polly.subscripts=off"},

    {"raw.c", replaced,
     "pass.sroa=early pass.mem2reg=early pass.early-cse=early pass.instcombine=early "
     "pass.simplifycfg=early pass.reassociate=early pass.gvn=early pass.jump-threading=early "
     "pass.dse=early pass.memcpyopt=early pass.tailcallelim=early pass.licm=early "
     "pass.loop-rotate=early pass.inline=early pass.ipsccp=early pass.globalopt=early"},
    {"raw.c", inRegisters,
     "pass.aggressive-instcombine=early pass.sccp=early pass.correlated-propagation=early "
     "pass.constraint-elimination=early pass.indvars=early pass.loop-deletion=early "
     "pass.loop-unroll=early pass.loop-vectorize=early pass.slp-vectorizer=early "
     "pass.deadargelim=early pass.instsimplify=early pass.bdce=early pass.float2int=early "
     "pass.div-rem-pairs=early pass.mldst-motion=early pass.libcalls-shrinkwrap=early "
     "pass.vector-combine=early pass.lower-expect=early pass.loop-unroll-full=early "
     "pass.argpromotion=early pass.speculative-execution=early"},
    {"raw.c", inRegisters + "pass.function-attrs=early ", "pass.adce=early"},
    {"raw.c", inRegisters, "pass.function-attrs=early", " pass.adce=early"},
    {"raw.c", inRegisters + "pass.simplifycfg=early pass.instcombine=early pass.loop-rotate=early ",
     "pass.unswitch=early pass.loop-idiom=early pass.loop-load-elim=early"},
    {"lanes.c", "", "widen=on"},
    {"lanes.c", "widen=on ", "widen.vectors=2 widen.borders=off"},
};

/// The hashes that revisions.txt has for this revision; nothing if it lacks this clang altogether.
std::optional<std::string> recordedHashes() {
  const std::string text = must(readFile(TEST_SOURCE_DIR "/tests/passes/plugin/revisions.txt"));
  const llvm::StringRef release = "\nLLVM " LLVM_VERSION_STRING " revision ";
  if (!text.contains(release))
    return std::nullopt;
  return llvm::StringRef(text)
      .split(release.str() + recipeRevision + ":")
      .second.split('\n')
      .first.str();
}

} // namespace

TEST_CASE("every entry changes some object, and in the way that this revision did") {
  std::string hashes;
  std::set<llvm::StringRef> shown;
  for (const Witnesses &group : witnesses) {
    Sample sample(group.sample);
    std::string without = sample.build(group.before + group.after);
    std::string objects;
    for (llvm::StringRef choice : llvm::split(group.choices, ' ')) {
      const std::string object = sample.build(group.before + choice.str() + group.after);
      objects += object;
      CHECK_MESSAGE((object != without), choice.str());
      shown.insert(choice.split('=').first);
    }
    hashes += " " + hashText(objects).substr(0, 8);
  }
  for (const Entry &entry : catalogue())
    CHECK_MESSAGE(shown.contains(entry.name), entry.name.str());
  if (const std::optional<std::string> recorded = recordedHashes())
    CHECK_MESSAGE(
        hashes == *recorded,
        "the plugin's output changed: raise recipeRevision, and add its line to revisions.txt");
  else
    MESSAGE("revisions.txt has no hashes for this release of LLVM");
}

TEST_CASE("every value compiles") {
  Folder folder;
  Sample sample(folder.write("small.c", "void f(float a[9][9]) {\n"
                                        "  for (int i = 0; i < 9; ++i) a[i][0] += a[0][i];\n"
                                        "}\n"));
  size_t most = 0;
  for (const Entry &entry : catalogue())
    most = std::max(most, entry.values.size());

  // Round n takes the nth value of every entry at once.
  for (size_t round = 0; round < most; ++round) {
    std::string choices;
    for (const Entry &entry : catalogue())
      if (entry.name != entries::pipeline)
        choices += (entry.name + "=" + entry.values[round % entry.values.size()] + " ").str();
    CHECK_FALSE(sample.build(choices).empty());
  }
}
