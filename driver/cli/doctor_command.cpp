#include "driver/cli/command.h"
#include "driver/cli/timing_lock.h"
#include "driver/doctor/doctor.h"
#include "support/interrupt.h"

namespace ct {
namespace {
namespace json = llvm::json;

llvm::Expected<Answer> examine(Invocation &) {
  CT_CHECK(takeTimingLock());
  const std::vector<Finding> findings = examineMachine();
  if (interrupted())
    return fail("interrupted");
  std::vector<Arguments> rows = {{"clang-tune", "ok", CLANG_TUNE_VERSION}};
  json::Array checks;
  for (const auto &[subject, text, fix, isProblem] : findings) {
    rows.push_back({subject, isProblem ? "problem" : "ok", text});
    if (!fix.empty())
      rows.push_back({"", "", fix});
    checks.push_back(json::Object{{"name", subject},
                                  {"ok", !isProblem},
                                  {"finding", json::fixUTF8(text)},
                                  {"fix", json::fixUTF8(fix)}});
  }
  Answer answer{json::Object{{"version", CLANG_TUNE_VERSION}, {"checks", std::move(checks)}},
                formatTable(rows)};
  if (llvm::any_of(findings, std::mem_fn(&Finding::isProblem)))
    answer.fail("tuning cannot work fully until the problems above are fixed");
  return answer;
}

} // namespace

const CliCommand doctorCommand = {
    "doctor",
    nullptr,
    "[options]",
    "Check the toolchain, the counters and this machine's timing noise.",
    [](po::options_description &) {},
    examine};

} // namespace ct
