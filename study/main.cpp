#include "driver/support/interrupt.h"
#include "study/leave_one_out.h"
#include "study/predictors.h"

#include <llvm/ADT/StringExtras.h>

namespace {
using namespace ct;

llvm::Error run(llvm::StringRef command, llvm::ArrayRef<std::string> words) {
  TuneOptions options;
  if (command == "leave-one-out" && words.size() == 1) {
    CT_TRY(base, readBase(words[0]));
    llvm::outs() << leaveOneOut(base);
  } else if (command == "survey" && words.size() >= 5 &&
             llvm::to_integer(words[1], options.evaluations) &&
             llvm::to_float(words[2], options.budgetSeconds)) {
    options.workload = {.command = words.drop_front(4),
                        .directory = std::filesystem::current_path(),
                        .metric = words[3]};
    CT_TRY(table, survey(options));
    return writeTable(words[0], table);
  } else if (command == "predictors" && !words.empty()) {
    std::vector<Table> tables(words.size());
    for (auto [table, file] : llvm::zip(tables, words))
      CT_CHECK(readTable(file).moveInto(table));
    llvm::outs() << comparePredictors(tables);
  } else {
    return fail("usage: study leave-one-out BASE\n"
                "       study survey TABLE CANDIDATES SECONDS METRIC COMMAND...\n"
                "       study predictors TABLE...");
  }
  return llvm::Error::success();
}

} // namespace

int main(int argc, char **argv) {
  const Arguments words(argv + std::min(argc, 2), argv + argc);
  catchInterrupts();
  llvm::Error error = run(argc > 1 ? argv[1] : "", words);
  if (!error)
    return 0;
  llvm::errs() << llvm::toString(std::move(error)) << "\n";
  return 1;
}
