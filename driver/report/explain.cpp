#include "driver/report/explain.h"

#include "passes/recipe/catalogue.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace ct {
namespace {
using llvm::StringRef;

/// VALUE stands for the value and LOOPS for the loops that it is about. A key with a value comes
/// before the same key without. An entry that has no row is told by its summary.
struct Wording {
  StringRef key, words, equivalent;
};

// clang-format off
constexpr Wording wordings[] = {
  {"profile", "optimised with the workload's branch and call counts", "-fprofile-use"},
  {"prefetch-hashed", "hash table entries prefetched VALUE elements ahead", "__builtin_prefetch"},
  {"prefetch-indexed", "entries picked by an array of indices prefetched VALUE elements ahead",
   "__builtin_prefetch"},
  {"clone=avx2", "a copy for CPUs with AVX2, chosen at run time",
   R"(__attribute__((target_clones("avx2", "default"))))"},
  {"clone=avx512", "a copy for CPUs with AVX-512, chosen at run time",
   R"(__attribute__((target_clones("arch=x86-64-v4", "default"))), with -ffp-contract=off)"},
  {"vector-bits", "vectors of at most VALUE bits", "-mprefer-vector-width=VALUE"},
  {"tune-cpu", "scheduled for VALUE, with none of its instructions",
   R"(__attribute__((target("tune=VALUE"))))"},
  {"inline=always", "inlined into the callers that ran", "__attribute__((always_inline))"},
  {"inline=never", "kept out of line", "__attribute__((noinline))"},
  {"inline-callees", "callees of up to VALUE instructions inlined into it", ""},
  {"conditions=select", "conditional moves in place of branches", "__builtin_unpredictable"},
  {"conditions=branch", "branches in place of conditional moves", ""},
  {"jump-tables", "switches compiled to comparisons", "-fno-jump-tables"},
  {"align", "aligned to VALUE bytes", "__attribute__((aligned(VALUE)))"},
  {"align-loops", "loops aligned to VALUE bytes", "-falign-loops=VALUE"},
  {"polly", "LOOPS reordered where that is legal, and blocked for the cache, vectors and registers", ""},
  {"polly.tile-1", "outermost loop tiled by VALUE", ""},
  {"polly.tile-2", "middle loops tiled by VALUE", ""},
  {"polly.tile-3", "innermost loop tiled by VALUE", ""},
  {"polly.tiling", "not tiled for the cache", ""},
  {"polly.register-1", "third loop from the inside unrolled VALUE times into the innermost", ""},
  {"polly.register-2", "second loop from the inside unrolled VALUE times into the innermost", ""},
  {"polly.innermost", "loop number VALUE from the inside put innermost", ""},
  {"widen", "neighbouring iterations of its loops run side by side in vectors, where that is legal", ""},
  {"widen.vectors", "VALUE vectors of iterations at once", ""},
  {"widen.borders", "tests of the counter made for each iteration", ""},
  {"unroll=1", "LOOPS not unrolled", "#pragma clang loop unroll(disable)"},
  {"unroll", "LOOPS unrolled VALUE times", "#pragma clang loop unroll_count(VALUE)"},
  {"keep-rolled", "LOOPS never unrolled", "#pragma clang loop unroll(disable)"},
  {"vector-width=1", "LOOPS not vectorised", "#pragma clang loop vectorize_width(1)"},
  {"vector-width", "LOOPS vectorised by VALUE", "#pragma clang loop vectorize_width(VALUE)"},
  {"interleave", "LOOPS run VALUE vectors at a time", "#pragma clang loop interleave_count(VALUE)"},
  {"predicated-tail", "LOOPS ended with a masked vector",
   "#pragma clang loop vectorize_predicate(enable)"},
  {"peel", "LOOPS given VALUE iterations ahead", ""},
};
// clang-format on

std::string filled(StringRef pattern, StringRef marker, StringRef text) {
  return llvm::join(llvm::split(pattern, marker), text);
}

std::string loopsOf(const Choice &choice, const Explanation::Function &function) {
  Arguments lines;
  for (const Explanation::Loop &loop : function.loops)
    if (loop.line > 0 && (choice.loop < 0 || choice.loop == loop.index))
      lines.push_back(std::to_string(loop.line));
  if (lines.empty())
    return choice.loop < 0 ? "its loops" : "loop number " + std::to_string(choice.loop + 1);
  const std::string last = lines.back();
  lines.pop_back();
  return lines.empty() ? "loop at " + last : "loops at " + llvm::join(lines, ", ") + " and " + last;
}

Change generalWording(const Choice &choice) {
  const Entry &entry = *findEntry(choice.entry);
  Change change{entry.summary.str()};
  if (entry.kind == Entry::Pass)
    change.words = "one more pass, " + filled(choice.value, "-", " the ") + ", to " + change.words;
  else if (choice.value != "on")
    change.words += ": " + choice.value;
  Arguments flags;
  if (entry.effect.means == Effect::UnitOption)
    for (const auto &[name, value] : settingsOf(choice))
      flags.push_back("-mllvm -" + name + "=" + value);
  change.equivalent = llvm::join(flags, " ");
  return change;
}

std::optional<Figure> worthOf(const std::string &part, const Explanation &explanation) {
  const auto found = std::ranges::find(explanation.worth, part, &Figure::label);
  return found == explanation.worth.end() ? std::nullopt : std::optional(*found);
}

ExplainedSite explainSite(const UnitStatus &unit, const Explanation::Function &function) {
  ExplainedSite site{readableName(function.name),
                     function.line > 0 ? function.file + ":" + std::to_string(function.line) : "",
                     function.share};
  for (const Choice &choice : unit.recipe) {
    if (choice.function != function.name)
      continue;
    const std::string part = choice.entry + "=" + choice.value;
    const Wording *row = llvm::find_if(
        wordings, [&](const Wording &one) { return one.key == part || one.key == choice.entry; });
    Change change = generalWording(choice);
    if (row != std::end(wordings))
      change = {
          filled(filled(row->words, "VALUE", choice.value), "LOOPS", loopsOf(choice, function)),
          filled(row->equivalent, "VALUE", choice.value)};
    change.worth = worthOf(part, unit.explanation);
    site.changes.push_back(std::move(change));
  }
  for (const Explanation::Loop &loop : function.loops)
    if (!loop.note.empty())
      site.loops.push_back(formatText("loop at {}: {}", loop.line, loop.note));
  return site;
}

} // namespace

std::string readableName(const std::string &symbol) {
  return llvm::json::fixUTF8(llvm::demangle(symbol));
}

std::vector<ExplainedSite> explainTuning(const UnitStatus &unit) {
  std::vector<ExplainedSite> sites = {explainSite(unit, {})};
  if (!unit.mergedInto.empty())
    sites.front().changes.push_back({"compiled again when " + unit.mergedInto +
                                         " is linked, with code from its other hot units",
                                     "-flto=thin", worthOf("merge", unit.explanation)});
  std::vector<Explanation::Function> functions = unit.explanation.functions;
  for (const Choice &choice : unit.recipe)
    if (!choice.function.empty() &&
        !std::ranges::contains(functions, choice.function, &Explanation::Function::name))
      functions.push_back({choice.function});
  for (const Explanation::Function &function : functions)
    sites.push_back(explainSite(unit, function));
  return sites;
}

std::string explainState(const UnitStatus &unit, const Cache &cache,
                         const std::optional<TuningLog> &log) {
  if (unit.hasTuning || !log)
    return unit.reason;
  const auto hot = std::ranges::find(log->units, cache.nameOf(unit.source), &Datum::label);
  if (hot == log->units.end())
    return unit.reason + "; it was not among the hot units of the last tuning";
  return formatText("{}; it had {} of the time in the last tuning, but no change to it was "
                    "surely faster",
                    unit.reason, percent(hot->x));
}

} // namespace ct
