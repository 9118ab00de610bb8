#include "driver/search/strategies/strategies.h"
#include "study/columns.h"
#include "study/curves.h"
#include "study/larger_space.h"
#include "study/leave_one_out.h"
#include "study/miscompiles.h"
#include "study/predictors.h"
#include "study/stopwatch.h"
#include "support/interrupt.h"

#include <llvm/ADT/StringExtras.h>

namespace {
using namespace ct;
using Words = llvm::ArrayRef<std::string>;

llvm::Error usage() {
  return fail("wrong arguments; study/README.md lists the commands");
}

/// `words` are SECONDS METRIC COMMAND...
llvm::Expected<std::unique_ptr<Live>> openProgram(Words words) {
  double seconds = 0;
  if (words.size() < 3 || !llvm::to_float(words[0], seconds))
    return usage();
  const Workload workload{.command = words.drop_front(2),
                          .directory = std::filesystem::current_path(),
                          .metric = words[1]};
  return Live::open({{workload}}, Seconds(seconds));
}

llvm::Error measure(llvm::StringRef command, const Path &file, Words words) {
  size_t count = 0, seed = 0;
  if (command == "columns") {
    CT_TRY(live, openProgram(words));
    return measureColumns(*live, file);
  }
  if (command == "survey" && !words.empty() && llvm::to_integer(words[0], count)) {
    CT_TRY(live, openProgram(words.drop_front()));
    CT_TRY(table, survey(*live, count));
    return writeTable(file, table);
  }
  if (command == "trace" && words.size() > 3 && llvm::is_contained(strategyNames(), words[0]) &&
      llvm::to_integer(words[1], count) && llvm::to_integer(words[2], seed)) {
    CT_TRY(live, openProgram(words.drop_front(3)));
    CT_TRY(trace, traceSearch(*live, words[0], count ? count : SIZE_MAX, seed));
    if (count)
      trace.strategy += " --evaluations " + words[1];
    return addTrace(file, trace);
  }
  return usage();
}

llvm::Expected<std::string> run(llvm::StringRef command, Words words) {
  if (words.empty())
    return usage();
  if (command == "leave-one-out") {
    CT_TRY(base, readBase(words[0]));
    return leaveOneOut(base);
  }
  if (size_t count = 0, seed = 0; command == "miscompiles" && words.size() > 3 &&
                                  llvm::to_integer(words[0], count) &&
                                  llvm::to_integer(words[1], seed)) {
    CT_TRY(live, openProgram(words.drop_front(3)));
    return findMiscompiles(*live, {{"/bin/sh", "-c", words[2]}}, count, seed);
  }
  if (uint64_t seed = 0; command == "stopwatch" && llvm::to_integer(words[0], seed))
    return findPlantedGain(seed, words.back() == "in-turn");
  if (command == "tables")
    return tabulateColumns(words);
  if (command == "larger-space")
    return rankLargerSpace(words);
  if (command == "predictors")
    return comparePredictors(words.drop_front(), words[0]);
  if (command == "searches")
    return compareSearches(words.drop_front(), words[0]);
  CT_CHECK(measure(command, words[0], words.drop_front()));
  return "";
}

} // namespace

int main(int argc, char **argv) {
  const Arguments words(argv + std::min(argc, 2), argv + argc);
  catchInterrupts();
  llvm::Expected<std::string> text = run(argc > 1 ? argv[1] : "", words);
  if (text) {
    llvm::outs() << *text;
    return 0;
  }
  llvm::errs() << llvm::toString(text.takeError()) << "\n";
  return 1;
}
