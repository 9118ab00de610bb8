#include "driver/cli/command.h"
#include "driver/cli/settings.h"
#include "driver/cli/timing_lock.h"
#include "driver/results/history.h"
#include "driver/status/clean.h"
#include "driver/status/project_root.h"
#include "driver/status/refresh.h"
#include "driver/status/status.h"
#include "support/format.h"
#include "support/installation.h"

namespace ct {
namespace {
namespace json = llvm::json;

/// Empty if every cached recipe was applied in the last build.
std::string whyCheckFails(const std::vector<UnitStatus> &units, const Path &directory) {
  for (const UnitStatus &unit : units)
    if (unit.hasTuning && !unit.applied)
      return "the tuning of " + displayName(unit.source, directory) +
             " was not applied in the last build" +
             (unit.state == State::Carried ? " as it was verified: " : ": ") + unit.reason;
  return llvm::any_of(units, std::mem_fn(&UnitStatus::applied))
             ? ""
             : "no tuning is cached for this project";
}

/// Rounded down, so that 100% means all.
int wholePercent(double share) {
  return static_cast<int>(100 * share + 1e-9);
}

void check(Answer &answer, const std::vector<UnitStatus> &units, std::optional<double> leastShare,
           const Path &directory) {
  const std::string why = whyCheckFails(units, directory);
  const double share = verifiedShareOf(units);
  // With a least share, only a tuning that applies not at all is a fault by itself.
  const bool isUsable = llvm::any_of(units, std::mem_fn(&UnitStatus::hasTuning)) &&
                        llvm::none_of(units, [](const UnitStatus &unit) {
                          return unit.hasTuning && unit.state == State::Plain;
                        });
  if (!why.empty() && (!leastShare || !isUsable))
    answer.fail(why);
  else if (leastShare && share < *leastShare)
    answer.fail(formatText("{}% of the hot time is as verified, and --least-share asks for {:g}%; "
                           "build, and run `clang-tune tune --update`",
                           wholePercent(share), 100 * *leastShare));
}

llvm::Expected<Answer> showStatus(Invocation &invocation) {
  const std::optional<double> leastShare =
      invocation.values.contains("least-share")
          ? std::optional(percentOption(invocation.values, "least-share"))
          : std::nullopt;
  CT_TRY(state, stateDirectory());
  json::Array units;
  std::vector<Arguments> rows;
  const std::vector<UnitStatus> statuses = statusOfUnits(invocation.directory, RecordStore(state));
  for (const UnitStatus &unit : statuses) {
    const std::string source = displayName(unit.source, invocation.directory);
    json::Object object{{"source", source},
                        {"state", nameOf(unit.state)},
                        {"reason", json::fixUTF8(unit.reason)},
                        {"applied", unit.applied}};
    if (!unit.output.empty())
      object["output"] = displayName(unit.output, invocation.directory);
    if (unit.confirmed) {
      object[unit.isOld ? "oldSpeedup" : "speedup"] = unit.confirmed->speedup;
      object[unit.isOld ? "oldInterval" : "interval"] =
          json::Array{unit.confirmed->low, unit.confirmed->high};
      object["cpu"] = unit.confirmed->cpu;
      object["recipe"] = describe(unit.recipe);
    }
    if (unit.hotTime > 0 && unit.verifiedTime)
      object["verifiedShare"] =
          std::min(1.0, static_cast<double>(*unit.verifiedTime) / unit.hotTime);
    units.push_back(std::move(object));
    rows.push_back({source, nameOf(unit.state), unit.reason});
  }
  Answer answer{json::Object{{"units", std::move(units)}},
                rows.empty() ? "Nothing here has been built with CC=clang-tune or has a tuning.\n"
                             : formatTable(rows)};
  answer.json["verifiedShare"] = verifiedShareOf(statuses);
  if (llvm::any_of(statuses, [](const UnitStatus &unit) {
        return unit.state == State::Carried && unit.verifiedTime;
      }))
    answer.text += formatText(
        "\n{}% of the hot time is as verified. `clang-tune tune --update` verifies today's code.\n",
        wholePercent(verifiedShareOf(statuses)));
  json::Array notes;
  for (const std::string &note : ignoredFiles(invocation.directory)) {
    notes.push_back(json::fixUTF8(note));
    answer.text += note + "\n";
  }
  answer.json["ignored"] = std::move(notes);
  if (invocation.values["check"].as<bool>() || leastShare)
    check(answer, statuses, leastShare, invocation.directory);
  return answer;
}

llvm::Expected<Answer> refresh(Invocation &invocation) {
  CT_TRY(state, stateDirectory());
  CT_TRY(count, refreshBuilds(invocation.directory, RecordStore(state)));
  return Answer{json::Object{{"sources", count}},
                count ? formatText("The next build compiles {} source{} again.\n", count,
                                   count == 1 ? "" : "s")
                      : ""};
}

llvm::Expected<Answer> dropHistory(const Path &state) {
  CT_CHECK(takeTimingLock());
  for (const char *suffix : {"", "-wal", "-shm"})
    CT_CHECK(removeFile(History::fileIn(state).concat(suffix)));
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

const CliCommand statusCommand = {
    "status",
    nullptr,
    "[options]",
    "Show whether each unit is tuned, carried, stale or plain, and why.",
    [](po::options_description &options) {
      options.add_options()(
          "check", po::bool_switch(),
          "fail unless the last build has every cached tuning as it was verified")(
          "least-share", po::value<std::string>()->value_name("PERCENT"),
          "check only that this much of the hot time is as verified");
    },
    showStatus};

const CliCommand refreshCommand = {"refresh",
                                   nullptr,
                                   "[options]",
                                   "Make the next build follow a cache that git has changed.",
                                   [](po::options_description &) {},
                                   refresh};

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
