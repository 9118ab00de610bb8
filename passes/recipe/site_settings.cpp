#include "passes/recipe/tables.h"

namespace ct::tables {
namespace {

Entry function(llvm::StringRef name, Values values, Suits suits, int weight,
               llvm::StringRef summary, Effect effect = {}, llvm::StringRef needs = "") {
  return {name,   Entry::Setting, Scope::Function, std::move(values), needs, suits,
          weight, summary,        effect,          Reach::EditedCode};
}

Entry ours(Entry entry) {
  entry.reach = Reach::VerifiedCode;
  return entry;
}

Entry polly(llvm::StringRef name, Values values, int weight, llvm::StringRef summary,
            llvm::StringRef settings, Effect::Means means = Effect::PollyOption) {
  return ours(function(name, std::move(values), Suits::LoopNests, weight, summary,
                       {means, settings}, entries::polly));
}

Entry loop(llvm::StringRef name, Values values, Suits suits, int weight, llvm::StringRef summary,
           Effect effect = {}) {
  return {name,   Entry::Setting, Scope::Loop, std::move(values), "", suits,
          weight, summary,        effect,      Reach::EditedCode};
}

} // namespace

using enum Suits;
using enum Effect::Means;

// clang-format off
std::vector<Entry> functionSettings() {
  return {
    function(entries::clone, {"avx2", "avx512"}, Anything, 10,
             "add a copy for newer CPUs, chosen at run time"),
    function("vector-bits", {"128", "256"}, Loops, 3, "the widest vectors to use",
             {Attribute, "prefer-vector-width={}"}, entries::clone),
    function("gathers", {"on"}, Loops, 1, "use AVX-512's gather and scatter instructions",
             {Attribute, "target-features=-prefer-no-gather,-prefer-no-scatter"}, entries::clone),
    ours(function("defer-errno", {"on"}, Loops, 2,
                  "let sqrt set errno after its loop, so that the loop can be vectorised")),
    ours(function(entries::prefetchHashed, {"1", "2", "4", "8", "16"}, Anything, 3,
                  "prefetch the place in a table that the data this far ahead hashes to")),
    ours(function("prefetch-indexed", {"2", "8", "32"}, Loops, 3,
                  "prefetch the place in a table that the index this far ahead picks")),
    ours(function(entries::widen, {"on"}, Loops, 7,
                  "run neighbouring iterations of its loops side by side in vectors, with the loops inside them")),
    ours(function("widen.vectors", {"1", "2", "4", "8"}, Loops, 7,
                  "vectors of iterations to run at once", {}, entries::widen)),
    ours(function("widen.borders", {"off"}, Loops, 2,
                  "leave out tests of the counter where all iterations in the vectors pass or fail them", {},
                  entries::widen)),
    function("tune-cpu", {"znver3", "znver4", "skylake", "sapphirerapids"}, Anything, 4,
             "use this CPU's costs and schedule, but none of its instructions",
             {Attribute, "tune-cpu={}"}),
    function("inline", {"always", "never"}, Anything, 5,
             "inline it into the callers that ran, or keep it out of line"),
    function("inline-callees", {"150", "600", "2500"}, Calls, 6,
             "inline the callees that ran, up to this many unoptimised instructions each"),
    ours(function("conditions", {"select", "branch"}, Branches, 6,
                  "prefer conditional moves, or branches")),
    function("jump-tables", {"off"}, Branches, 1, "compile switches to indirect jumps",
             {Attribute, "no-jump-tables=true"}),
    function("align", {"32", "64"}, Anything, 2, "alignment of the function in bytes"),
    function("align-loops", {"32", "64"}, Loops, 3, "alignment of its loops in bytes",
             {LoopHint, "align={}"}),
  };
}

std::vector<Entry> pollySettings() {
  return {
    // Blocking takes the place of Polly's own tiling. Polly would take an unroll hint as an order
    // to do nothing else, so it is told to leave hints alone.
    ours(function(entries::polly, {"on"}, LoopNests, 10,
                  "reorder loop nests with Polly, and block them for the cache, vectors and registers",
                  {PollyOption,
                   "polly-postopts=false polly-pragma-based-opts=false polly-ast-detect-parallel=true "
                   "polly-pattern-matching-based-opts=false polly-dependences-computeout=4000000"})),

    polly("polly.tile-1", {"4", "8", "16", "64", "128"}, 4, "tile size of the outermost loop (32)", ""),
    polly("polly.tile-2", {"8", "16", "64", "128"}, 4, "tile size of the middle loops (32)", ""),
    polly("polly.tile-3", {"32", "64", "128", "256", "2048"}, 6,
          "tile size of the innermost loop (512)", ""),
    polly("polly.tiling", {"off"}, 6, "tile for the cache", ""),
    polly("polly.register-1", {"1", "2", "4", "8"}, 5,
          "iterations of the third loop from the inside to jam into the innermost", ""),
    polly("polly.register-2", {"1", "2", "4", "8"}, 7,
          "iterations of the second loop from the inside to jam into the innermost", ""),
    polly("polly.innermost", {"1", "2", "3"}, 4,
          "the loop to put innermost, counted from the inside", ""),

    polly("polly.cluster", {"on"}, 4, "schedule statements that share data in one nest",
          "polly-isl-arg=--no-schedule-serialize-sccs"),
    polly("polly.fusion", {"on"}, 2, "fuse loops wherever that is legal",
          "polly-loopfusion-greedy={}"),
    polly("polly.outer-parallel", {"on"}, 3, "start each band with a loop free of dependences",
          "polly-opt-outer-coincidence=yes"),
    polly("polly.reschedule", {"off"}, 3, "look for a new loop structure", "polly-reschedule={}"),
    polly("polly.subscripts", {"off"}, 3,
          "keep the rows of fixed-size arrays apart when loop bounds are not constants", ""),
    polly("polly.unprofitable", {"on"}, 3, "also take nests that Polly expects no gain from",
          "polly-process-unprofitable={}"),
    polly("polly.hoist-loads", {"on"}, 4, "take nests whose bounds or arrays are read from memory",
          "polly-invariant-load-hoisting={}"),

    polly("polly.interleave", {"1", "2", "4"}, 3, "vector iterations to overlap in the new loops",
          "interleave.count={}", PollyLoopHint),
    polly("polly.vector-width", {"1", "4", "8", "16"}, 3, "elements in a vector in the new loops",
          "vectorize.width={}", PollyLoopHint),
    polly("polly.predicated-tail", {"on"}, 3, "mask the last vector of the new loops",
          "vectorize.predicate.enable={}", PollyLoopHint),
  };
}

std::vector<Entry> loopSettings() {
  return {
    loop("unroll", {"1", "2", "4", "8", "16"}, InnerLoops, 5, "unroll count; 1 turns it off",
         {LoopHint, "unroll.count={}"}),
    loop("keep-rolled", {"on"}, Loops, 2, "never unroll, not even a short loop of known length",
         {EarlyLoopHint, "unroll.disable"}),
    loop("vector-width", {"1", "2", "4", "8", "16", "32"}, InnerLoops, 5,
         "elements in a vector; 1 turns vectorisation off", {LoopHint, "vectorize.width={}"}),
    loop("interleave", {"1", "2", "4", "8"}, InnerLoops, 4, "vector iterations to overlap",
         {LoopHint, "interleave.count={}"}),
    loop("predicated-tail", {"on"}, InnerLoops, 2, "mask the last vector instead of a scalar tail",
         {LoopHint, "vectorize.predicate.enable={}"}),
    ours(loop("peel", {"1", "2", "4"}, InnerLoops, 1, "iterations to run ahead of the loop")),
  };
}
// clang-format on

} // namespace ct::tables
