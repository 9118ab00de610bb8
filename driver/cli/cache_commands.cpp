#include "driver/cli/command.h"
#include "driver/cli/timing_lock.h"
#include "driver/status/clean.h"
#include "driver/status/status.h"
#include "driver/support/installation.h"
#include "driver/tune/history.h"

namespace ct {
namespace {
namespace json = llvm::json;

llvm::Expected<Answer> showStatus(Invocation &invocation) {
  CT_TRY(state, stateDirectory());
  json::Array units;
  std::vector<Arguments> rows;
  for (const UnitStatus &unit : statusOfUnits(invocation.directory, RecordStore(state))) {
    const std::string source = displayName(unit.source, invocation.directory);
    json::Object object{
        {"source", source}, {"state", unit.state}, {"reason", json::fixUTF8(unit.reason)}};
    if (!unit.output.empty())
      object["output"] = displayName(unit.output, invocation.directory);
    if (unit.confirmed) {
      object["speedup"] = unit.confirmed->speedup;
      object["interval"] = json::Array{unit.confirmed->low, unit.confirmed->high};
      object["cpu"] = unit.confirmed->cpu;
      object["recipe"] = describe(unit.recipe);
    }
    units.push_back(std::move(object));
    rows.push_back({source, unit.state, unit.reason});
  }
  return Answer{json::Object{{"units", std::move(units)}},
                rows.empty() ? "Nothing here has been built with CC=clang-tune or has a tuning.\n"
                             : formatTable(rows)};
}

llvm::Expected<Answer> dropHistory(const Path &state) {
  CT_CHECK(takeTimingLock());
  for (const char *suffix : {"", "-wal", "-shm"}) {
    const Path file = History::fileIn(state).concat(suffix);
    if (std::error_code error; !std::filesystem::remove(file, error) && error)
      return fail("cannot remove {0}: {1}", file.string(), error.message());
  }
  return Answer{json::Object{{"history", true}}, "Removed the history of trials.\n"};
}

llvm::Expected<Answer> clean(Invocation &invocation) {
  CT_TRY(state, stateDirectory());
  if (invocation.values["history"].as<bool>())
    return dropHistory(state);
  CT_TRY(removed, dropTunings(invocation.directory, RecordStore(state)));
  return Answer{json::Object{{"removed", removed}},
                removed ? "Removed the tunings. Build again to get the plain program.\n"
                        : "There are no tunings here.\n"};
}

} // namespace

const CliCommand statusCommand = {"status",
                                  nullptr,
                                  "[options]",
                                  "Show whether each unit is tuned, stale or plain, and why.",
                                  [](po::options_description &) {},
                                  showStatus};

const CliCommand cleanCommand = {"clean",
                                 nullptr,
                                 "[options]",
                                 "Drop this project's tunings, or your history of trials.",
                                 [](po::options_description &options) {
                                   options.add_options()("history", po::bool_switch(),
                                                         "drop the history and keep the tunings");
                                 },
                                 clean};

} // namespace ct
