#include "driver/evaluate/pair_task.h"

#include "driver/measure/runner.h"
#include "driver/sandbox/scratch.h"
#include "support/installation.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace json = llvm::json;
namespace {

/// Names and arguments need not be UTF-8.
json::Value encoded(const Arguments &words) {
  json::Array array;
  for (const std::string &word : words)
    array.push_back(llvm::toHex(word));
  return array;
}

llvm::Expected<Arguments> decoded(const json::Value &message, llvm::StringLiteral name) {
  CT_TRY(words, fieldOf<Arguments>(message, name));
  for (std::string &word : words)
    word = llvm::fromHex(word);
  return words;
}

json::Value encoded(const Substitutions &files) {
  Arguments words;
  for (const auto &[original, file] : files)
    llvm::append_values(words, original.string(), file.string());
  return encoded(words);
}

llvm::Expected<Substitutions> filesIn(const Task &task, llvm::StringLiteral name) {
  CT_TRY(words, decoded(task, name));
  Substitutions files;
  for (size_t index = 1; index < words.size(); index += 2)
    files[words[index - 1]] = words[index];
  return files;
}

/// The check stays with the driver.
json::Value encoded(const Workload &workload) {
  return json::Object{
      {"command", encoded(workload.command)},
      {"settings", encoded(Arguments{workload.directory, workload.input, workload.prepare,
                                     workload.metric, workload.name})},
      {"hasCheck", !workload.check.empty()},
      {"ignore", encoded(workload.ignore)},
      {"outputs", encoded(Arguments(workload.outputs.begin(), workload.outputs.end()))},
      {"weight", workload.weight}};
}

llvm::Expected<Workload> workloadIn(const json::Value &value) {
  CT_TRY(command, decoded(value, "command"));
  CT_TRY(settings, decoded(value, "settings"));
  CT_TRY(hasCheck, fieldOf<bool>(value, "hasCheck"));
  CT_TRY(ignore, decoded(value, "ignore"));
  CT_TRY(outputs, decoded(value, "outputs"));
  CT_TRY(weight, fieldOf<double>(value, "weight"));
  settings.resize(5);
  return Workload{command,
                  settings[0],
                  settings[1],
                  settings[2],
                  hasCheck ? "true" : "",
                  settings[3],
                  ignore,
                  {outputs.begin(), outputs.end()},
                  settings[4],
                  weight};
}

/// Each list is a pair's ratio, then each workload's.
llvm::Expected<json::Value> timePairs(Runner &runner, const Substitutions &baseline,
                                      const Substitutions &candidate, int64_t pairs) {

  CT_TRY(calibration, runner.calibrate(baseline, forever));
  const Seconds limit = 4 * calibration.back().wallSeconds + 1s;
  json::Object result{{"cpu", cpuName()}, {"refusal", -1}, {"detail", ""}};
  json::Array ratios;
  for (int64_t pair = 0; pair < pairs; ++pair) {
    Measurement before, after;
    for (const bool isBaseline : {pair % 2 == 0, pair % 2 != 0})
      CT_CHECK(isBaseline ? runner.measure(baseline, forever).moveInto(before)
                          : runner.measure(candidate, limit).moveInto(after));
    if (after.refusal) {
      result["refusal"] = static_cast<int>(after.refusal->kind);
      result["detail"] = json::fixUTF8(after.refusal->detail);
      break;
    }
    json::Array row{after.score / before.score};
    for (const auto &[part, basePart] : llvm::zip(after.parts, before.parts))
      row.push_back(part / basePart);
    ratios.push_back(std::move(row));
  }
  result["ratios"] = std::move(ratios);
  return result;
}

} // namespace

Task PairTask::toTask() const {
  json::Array all;
  for (const Workload &workload : workloads)
    all.push_back(encoded(workload));
  return json::Object{{"kind", "pairs"},
                      {"workloads", std::move(all)},
                      {"baseline", encoded(baseline)},
                      {"candidate", encoded(candidate)},
                      {"pairs", pairs},
                      {"serial", serial}};
}

llvm::Expected<PairResult> PairResult::from(const json::Value &result) {
  CT_TRY(rows, fieldOf<std::vector<std::vector<double>>>(result, "ratios"));
  CT_TRY(refusal, fieldOf<int>(result, "refusal"));
  CT_TRY(detail, fieldOf<std::string>(result, "detail"));
  CT_TRY(cpu, fieldOf<std::string>(result, "cpu"));
  PairResult read{.cpu = cpu};
  for (const std::vector<double> &row : rows)
    read.ratios.push_back({.score = row.at(0), .parts = {row.begin() + 1, row.end()}});
  if (refusal >= 0)
    read.ratios.push_back({.refusal = Refusal{static_cast<Refusal::Kind>(refusal), detail}});
  return read;
}

llvm::Expected<json::Value> performPairTask(const Task &task) {
  CT_TRY(baseline, filesIn(task, "baseline"));
  CT_TRY(candidate, filesIn(task, "candidate"));
  CT_TRY(pairs, fieldOf<int64_t>(task, "pairs"));

  std::vector<Workload> workloads;
  for (const json::Value &value : *task.getAsObject()->getArray("workloads"))
    CT_CHECK(workloadIn(value).moveInto(workloads.emplace_back()));

  CT_CHECK(removeAbandonedScratch());
  CT_TRY(scratch, Scratch::create());
  CT_TRY(runner, Runner::create(workloads, scratch.path() / "runs"));
  // Which of several workloads loads which file.
  if (workloads.size() > 1)
    CT_CHECK(runner->discover(forever).takeError());
  return timePairs(*runner, baseline, candidate, pairs);
}

} // namespace ct
