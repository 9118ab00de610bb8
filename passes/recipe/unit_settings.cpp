#include "passes/recipe/tables.h"

namespace ct::tables {
namespace {

Entry special(llvm::StringRef name, Values values, int weight, llvm::StringRef summary,
              llvm::StringRef needs = "") {
  return {name,  Entry::Setting,  Scope::Unit, std::move(values),
          needs, Suits::Anything, weight,      summary};
}

/// Only an option that LLVM reads while it works will do: the pipeline is built before the plugin
/// has seen the code.
Entry option(llvm::StringRef name, Values values, Suits suits, int weight, llvm::StringRef summary,
             llvm::StringRef options) {
  return {name,
          Entry::Setting,
          Scope::Unit,
          std::move(values),
          "",
          suits,
          weight,
          summary,
          {Effect::UnitOption, options},
          Reach::EditedCode};
}

} // namespace

std::vector<Entry> unitSettings() {
  using enum Suits;
  // clang-format off
  return {
    special(entries::pipeline, {"replace"}, 0, "run the recipe's passes instead of clang's"),
    // LLVM would optimise for size whatever seems not to have run. Its scaling of the counts of sizes
    // would overflow with ours of blocks.
    option(entries::profile, {"on"}, Anything, 10,
           "optimise with the workload's branch and call counts",
           "pgso=false pgo-memop-scale-count=false"),

    option("inline-instruction-cost", {"1", "2", "3", "10"}, Calls, 6,
           "what the inliner charges for an instruction (5)", "inline-instr-cost={}"),
    option("inline-call-penalty", {"0", "100", "300"}, Calls, 3,
           "what the inliner takes a call to cost (25)", "inline-call-penalty={}"),

    option("unroll-threshold", {"50", "150", "1000", "3000"}, Loops, 4,
           "size up to which loops are unrolled fully (300)", "unroll-threshold={}"),
    option("unroll-partial-threshold", {"0", "100", "300"}, Loops, 3,
           "size up to which loops are unrolled in part", "unroll-partial-threshold={}"),
    option("unroll-runtime", {"off"}, Loops, 3,
           "unroll loops of unknown trip count", "unroll-runtime={}"),
    option("unroll-multi-exit", {"on"}, Loops, 2,
           "unroll loops with several exits", "unroll-runtime-multi-exit={}"),
    option("unswitch-threshold", {"0", "200", "800"}, Loops, 2,
           "size up to which a loop is copied to hoist a test (50)", "unswitch-threshold={}"),
    option("load-pre", {"off"}, Loops, 2,
           "carry loaded values between blocks and iterations", "enable-load-pre={}"),
    option("lsr", {"off"}, Loops, 2,
           "strength reduction of loop addresses", "disable-lsr=true"),
    option("lsr-instruction-cost", {"off"}, Loops, 1,
           "strength reduction counts instructions before registers", "lsr-insns-cost={}"),

    option("slp-threshold", {"-8", "-2", "4", "1000"}, Anything, 3,
           "gain needed to vectorise straight-line code (0)", "slp-threshold={}"),
    option("vectorize-widest", {"on"}, Loops, 3,
           "choose the vector length by a loop's narrowest type",
           "vectorizer-maximize-bandwidth={}"),
    option("vectorize-strided", {"off"}, Loops, 1,
           "vectorise strided accesses with shuffles", "enable-interleaved-mem-accesses={}"),
    option("vector-interleave", {"1", "4", "8"}, Loops, 2,
           "most vector iterations to overlap", "force-target-max-vector-interleave={}"),

    option("speculation-threshold", {"0", "6", "16"}, Branches, 4,
           "work done in vain to turn a branch into a select (2 and 4)",
           "phi-node-folding-threshold={} two-entry-phi-node-folding-threshold={}"),
    option("cmov-to-branch", {"off"}, Branches, 4,
           "turn conditional moves on a critical path into branches", "x86-cmov-converter={}"),
    option("all-cmovs-to-branches", {"on"}, Branches, 2,
           "turn every conditional move into a branch", "x86-cmov-converter-force-all={}"),
    option("jump-threading-threshold", {"0", "20", "60"}, Branches, 2,
           "size of a block copied to skip a known test (6)", "jump-threading-threshold={}"),
    option("sink-common", {"off"}, Branches, 2,
           "merge the equal ends of branches", "simplifycfg-sink-common={}"),
    option("jump-table-entries", {"2", "10", "1000"}, Branches, 2,
           "cases needed for a jump table (4)", "min-jump-table-entries={}"),

    option("ext-tsp-layout", {"on"}, Branches, 4,
           "lay blocks out by the extended travelling salesman model",
           "enable-ext-tsp-block-placement={}"),
    option("precise-loop-rotation", {"on"}, Branches, 2,
           "choose a loop's first block by branch frequency", "force-precise-rotation-cost={}"),
    option("tail-duplication", {"0", "8", "20"}, Branches, 3,
           "size of a block copied to save a jump (2 to 4)",
           "tail-dup-size={} tail-dup-placement-threshold={} "
           "tail-dup-placement-aggressive-threshold={}"),
    option("dispatch-duplication", {"0", "60"}, Branches, 3,
           "size of an indirect jump's block copied into each predecessor, however many",
           "tail-dup-indirect-size={} tail-dup-pred-size=1000 tail-dup-succ-size=1000"),
    option("tail-merging", {"off"}, Branches, 2,
           "share equal machine code before a join", "enable-tail-merge={}"),
    option("align-jump-targets", {"4", "5"}, Branches, 2,
           "log2 of the alignment of blocks reached only by jumps",
           "align-all-nofallthru-blocks={}"),

    option("scheduler", {"off"}, Anything, 1,
           "schedule instructions before register allocation", "enable-misched={}"),
    option("scheduler-direction", {"topdown", "bidirectional"}, Anything, 1,
           "the end from which blocks are scheduled", "misched-prera-direction={}"),
    option("machine-licm", {"off"}, Loops, 1,
           "hoist constants and addresses out of loops", "disable-machine-licm=true"),
    option("regalloc-reverse", {"on"}, Anything, 1,
           "allocate a block's short ranges from its end", "greedy-reverse-local-assignment={}"),
  };
  // clang-format on
}

} // namespace ct::tables
