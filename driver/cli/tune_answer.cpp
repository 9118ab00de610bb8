#include "driver/cli/tune_answer.h"

#include "driver/cache/explanation.h"
#include "support/format.h"
#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

constexpr const char *buildAgain = "Build again, with no clean, to apply the change.\n";

std::string figure(const Estimate &estimate) {
  return Figure{"", estimate.speedup, estimate.low, estimate.high}.text();
}

std::string figure(const UnitResult &unit) {
  if (unit.alone)
    return figure(*unit.alone);
  if (unit.merged)
    return "merged";
  if (unit.keptEarlier)
    return "as tuned before";
  return unit.recipe.empty() ? "plain" : "tuned with the others";
}

std::string summary(const TuneResult &result, const Path &directory) {
  std::vector<Arguments> rows = {{"unit", "share of time", "speedup [95% interval]"}};
  for (const UnitResult &unit : result.units)
    if (unit.share >= 0.01 || unit.alone)
      rows.push_back({displayName(unit.source, directory), formatText("{:3.0f}%", 100 * unit.share),
                      figure(unit)});
  if (const size_t rest = result.units.size() + 1 - rows.size())
    rows.push_back({std::to_string(rest) + " more", " <1% each"});
  if (result.accepted)
    rows.push_back({"whole program", "", figure(*result.estimate)});
  for (const auto &[name, estimate] : result.byWorkload)
    rows.push_back({"  [" + name + "]", "", figure(estimate)});
  std::string text = formatTable(rows);
  text += formatText("\n{} candidate{} in {:.0f} s. ", result.evaluations,
                     result.evaluations == 1 ? "" : "s", result.seconds.count());
  if (result.accepted)
    text += formatText("Confirmed on {} fresh pairs and cached in {}.\n", result.estimate->pairs,
                       displayName(result.cache, directory));
  else if (result.estimate)
    text += "The best, " + figure(*result.estimate) + " on fresh pairs, is not surely faster.\n";
  else
    text += "None beat the baseline.\n";
  return text + (result.needsRebuild ? buildAgain : "");
}

json::Object toJson(const TuneResult &result, const Path &directory) {
  json::Array units;
  for (const UnitResult &unit : result.units) {
    json::Object object{{"source", displayName(unit.source, directory)},
                        {"share", unit.share},
                        {"recipe", unit.recipe},
                        {"merged", unit.merged}};
    if (unit.alone) {
      object["speedup"] = unit.alone->speedup;
      object["interval"] = json::Array{unit.alone->low, unit.alone->high};
    }
    units.push_back(std::move(object));
  }
  const Estimate estimate = result.accepted ? *result.estimate : Estimate{1, 1, 1};
  json::Array masks;
  for (const std::string &mask : result.masks)
    masks.push_back(json::fixUTF8(mask));
  json::Array workloads;
  for (const auto &[name, part] : result.byWorkload)
    workloads.push_back(json::Object{
        {"name", name}, {"speedup", part.speedup}, {"interval", json::Array{part.low, part.high}}});
  return json::Object{{"accepted", result.accepted},
                      {"workloads", std::move(workloads)},
                      {"runs", result.runs},
                      {"speedup", estimate.speedup},
                      {"interval", json::Array{estimate.low, estimate.high}},
                      {"pairs", estimate.pairs},
                      {"evaluations", result.evaluations},
                      {"refused", toObject(result.refusals)},
                      {"seconds", result.seconds.count()},
                      {"counters", result.usedHardwareCounters ? "hardware" : "software"},
                      {"similar", result.similarPrograms},
                      {"masked", std::move(masks)},
                      {"units", std::move(units)}};
}

} // namespace

Answer answerFor(const TuneResult &result, const Path &directory) {
  Answer answer{toJson(result, directory), summary(result, directory)};
  if (result.interrupted) {
    answer.status = Interrupted;
    answer.error = "interrupted; what was confirmed so far is cached, and the next run resumes";
  }
  return answer;
}

Answer answerFor(const UpdateResult &result, const Path &directory) {
  json::Array sources;
  for (const Path &source : result.changed)
    sources.push_back(displayName(source, directory));
  const std::string text =
      sources.empty()
          ? "The cached tuning fits the code and the workload, and gives the same output.\n"
          : formatText("Updated {} unit{} in {}, in {:.0f} s. The output is the same; nothing was "
                       "timed.\n",
                       sources.size(), sources.size() == 1 ? "" : "s",
                       displayName(result.cache, directory), result.seconds.count());
  return {json::Object{{"updated", std::move(sources)}, {"seconds", result.seconds.count()}},
          text + (result.needsRebuild ? buildAgain : "")};
}

Answer answerFor(const Confirmation &result) {
  const Estimate &estimate = result.estimate;
  Answer answer;
  if (estimate.pairs > 0)
    answer = {json::Object{{"speedup", estimate.speedup},
                           {"interval", json::Array{estimate.low, estimate.high}},
                           {"pairs", estimate.pairs}},
              formatText("The cached recipes give the same output, at {} on {} fresh pairs.\n",
                         figure(estimate), estimate.pairs)};
  if (result.refusal)
    answer.fail(formatText("the cached recipes are refused as {}: {}; tune again",
                           nameOf(result.refusal->kind), result.refusal->detail));
  else if (isSurelySlower(estimate))
    answer.fail("the cached recipes make the program slower; tune again");
  answer.json["verified"] = answer.status == Success;
  answer.json["accepted"] = result.accepted();
  answer.json["evaluations"] = 0;
  return answer;
}

} // namespace ct
