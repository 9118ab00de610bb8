#include "support/progress.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("progress is a bar on a terminal and nothing elsewhere") {
  for (const bool isTerminal : {false, true}) {
    std::string text;
    llvm::raw_string_ostream out(text);
    Seconds now{};
    Progress progress(out, isTerminal, 60s, [&] { return now; });
    progress.stage("searching");
    now = 30s;
    progress.best(12, 1.5);
    CHECK(text.ends_with("[##########..........] 30/60 s searching, 12 tried, best so far 1.50x") ==
          isTerminal);
    CHECK(text.empty() != isTerminal);
  }
}
