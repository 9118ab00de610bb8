#include "passes/recipe/tables.h"

namespace ct::tables {
namespace {

Entry clangPass(llvm::StringRef name, Suits suits, int weight, llvm::StringRef summary,
                llvm::StringRef passes) {
  const Values anywhere = {places::early, places::beforeVectorizer, places::last};
  return {name,     Entry::Pass, Scope::Function,
          anywhere, "",          suits,
          weight,   summary,     {Effect::ClangPass, "", passes}};
}

Entry modulePass(llvm::StringRef name, llvm::StringRef summary, llvm::StringRef passes) {
  return {name,
          Entry::Pass,
          Scope::Unit,
          {places::early},
          "",
          Suits::Anything,
          0,
          summary,
          {Effect::ClangPass, "", passes}};
}

} // namespace

std::vector<Entry> passes() {
  using enum Suits;
  // clang-format off
  return {
    clangPass("pass.sroa", Anything, 0, "split aggregates into registers", "sroa"),
    clangPass("pass.mem2reg", Anything, 0, "keep scalar variables in registers", "mem2reg"),
    clangPass("pass.early-cse", Anything, 0, "reuse equal expressions", "early-cse<memssa>"),
    clangPass("pass.instcombine", Anything, 1, "combine instructions",
              "instcombine<no-verify-fixpoint>"),
    clangPass("pass.aggressive-instcombine", Anything, 0, "combine longer patterns",
              "aggressive-instcombine"),
    clangPass("pass.simplifycfg", Branches, 1, "merge blocks and form selects",
              "simplifycfg<hoist-common-insts;sink-common-insts>"),
    clangPass("pass.reassociate", Anything, 1, "regroup integer expressions", "reassociate"),
    clangPass("pass.gvn", Anything, 1, "remove redundant values and loads", "gvn"),
    clangPass("pass.sccp", Anything, 0, "propagate constants", "sccp"),
    clangPass("pass.jump-threading", Branches, 1, "skip tests with a known outcome",
              "jump-threading"),
    clangPass("pass.correlated-propagation", Branches, 0, "use the ranges that branches imply",
              "correlated-propagation"),
    clangPass("pass.constraint-elimination", Branches, 0, "remove implied comparisons",
              "constraint-elimination"),
    clangPass("pass.dse", Anything, 0, "remove dead stores", "dse"),
    clangPass("pass.adce", Anything, 0, "remove dead code", "adce"),
    clangPass("pass.memcpyopt", Anything, 0, "merge and forward memory copies", "memcpyopt"),
    clangPass("pass.tailcallelim", Calls, 0, "turn tail recursion into loops", "tailcallelim"),
    clangPass("pass.licm", Loops, 1, "hoist invariant code", "loop-mssa(licm<allowspeculation>)"),
    clangPass("pass.loop-rotate", Loops, 1, "test loops at the bottom", "loop(loop-rotate)"),
    clangPass("pass.unswitch", Loops, 1, "hoist invariant tests",
              "loop-mssa(simple-loop-unswitch<nontrivial>)"),
    clangPass("pass.indvars", Loops, 1, "simplify induction variables", "loop(indvars)"),
    clangPass("pass.loop-idiom", Loops, 0, "turn loops into memset and memcpy", "loop(loop-idiom)"),
    clangPass("pass.loop-deletion", Loops, 0, "remove loops with no effect", "loop(loop-deletion)"),
    clangPass("pass.loop-unroll", Loops, 1, "unroll loops", "loop-unroll<O3>"),
    clangPass("pass.loop-vectorize", Loops, 0, "vectorise loops", "loop-vectorize"),
    clangPass("pass.slp-vectorizer", Anything, 1, "vectorise straight-line code", "slp-vectorizer"),
    clangPass("pass.instsimplify", Anything, 0, "fold what needs no new instruction",
              "instsimplify"),
    clangPass("pass.bdce", Anything, 0, "remove work on bits that nothing reads", "bdce"),
    clangPass("pass.float2int", Anything, 0, "do exact floating point in integers", "float2int"),
    clangPass("pass.div-rem-pairs", Anything, 0, "share a division with its remainder",
              "div-rem-pairs"),
    clangPass("pass.mldst-motion", Branches, 0, "merge the stores of two branches",
              "mldst-motion"),
    clangPass("pass.libcalls-shrinkwrap", Calls, 0, "skip maths calls that only set errno",
              "libcalls-shrinkwrap"),
    clangPass("pass.vector-combine", Anything, 0, "trade scalar for vector operations",
              "vector-combine"),
    clangPass("pass.lower-expect", Branches, 0, "turn __builtin_expect into branch weights",
              "lower-expect"),
    clangPass("pass.speculative-execution", Branches, 0, "do cheap work before its test",
              "speculative-execution"),
    clangPass("pass.loop-load-elim", Loops, 0, "carry a stored value to the next iteration",
              "loop-load-elim"),
    clangPass("pass.loop-unroll-full", Loops, 0, "replace short loops by their iterations",
              "loop(loop-unroll-full)"),

    modulePass("pass.inline", "inline calls", "cgscc(inline)"),
    modulePass("pass.ipsccp", "propagate constants across calls", "ipsccp"),
    modulePass("pass.globalopt", "simplify global variables", "globalopt"),
    modulePass("pass.function-attrs", "infer what functions do", "cgscc(function-attrs)"),
    modulePass("pass.deadargelim", "remove unused arguments", "deadargelim"),
    modulePass("pass.argpromotion", "pass values in place of pointers", "cgscc(argpromotion)"),
  };
  // clang-format on
}

} // namespace ct::tables
