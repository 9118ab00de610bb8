#include "driver/oracle/expected_output.h"

#include "driver/oracle/evidence.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

constexpr size_t describedMasks = 10;

bool hasDigit(llvm::StringRef text) {
  return llvm::any_of(text, llvm::isDigit);
}

const char *whatHappenedTo(const Output &output) {
  switch (output.kind) {
  case Output::Link:
    return "made a link";
  case Output::Folder:
    return "made a folder";
  case Output::Deleted:
    return "deleted";
  case Output::Named:
  case Output::Missing:
    return "not written";
  default:
    return "written";
  }
}

Mismatch lineMismatch(const std::string &name, const TextMask::Difference &difference,
                      bool mayHaveMoved = false) {
  const llvm::StringRef expected = difference.expected.value_or("");
  const llvm::StringRef actual = difference.actual.value_or("");
  // On a long line, show the part that differs.
  const size_t common = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  const size_t skipped = common > 60 ? common - 30 : 0;
  const auto show = [&](const std::optional<llvm::StringRef> &line) {
    return line ? quoteLine((skipped ? "..." : "") + line->substr(skipped, 200).str())
                : "the end of the text";
  };
  const std::string place = formatText("{} line {}", name, difference.line);
  const bool isIncidental = difference.expected && difference.actual &&
                            expected.trim() != actual.trim() &&
                            withoutIncidentals(expected) == withoutIncidentals(actual);
  return {place + ": expected " + show(difference.expected) + ", got " + show(difference.actual) +
              (isIncidental ? "; if that is a time, name it with --ignore or --metric" : ""),
          mayHaveMoved || (hasDigit(expected) && hasDigit(actual)) ? place : ""};
}

} // namespace

std::string quoteLine(llvm::StringRef line, size_t width) {
  std::string text = line.take_front(width).str();
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return '"' + text + (line.size() > width ? "...\"" : "\"");
}

ExpectedOutput::ExpectedOutput(std::vector<Output> firstRun, const Workload &workload)
    : command(workload.command), hasCheck(!workload.check.empty()) {
  for (Output &output : firstRun)
    items.push_back({std::move(output)});
}

ExpectedOutput::Pairing ExpectedOutput::pair(const std::vector<Output> &run) const {
  std::map<llvm::StringRef, size_t> positions;
  for (size_t i = 0; i < items.size(); ++i)
    if (!items[i].nameVaries)
      positions[items[i].output.name] = i;
  Pairing pairing{std::vector<const Output *>(items.size())};
  std::vector<const Output *> unknown;
  for (const Output &output : run)
    if (const auto known = positions.find(output.name); known != positions.end())
      pairing.partners[known->second] = &output;
    else
      unknown.push_back(&output);

  auto next = unknown.begin();
  for (size_t i = 0; i < items.size() && next != unknown.end(); ++i)
    if (!pairing.partners[i] && !items[i].presenceVaries && items[i].output.kind == (*next)->kind)
      pairing.partners[i] = *next++;
  pairing.extra.assign(next, unknown.end());
  return pairing;
}

llvm::Error ExpectedOutput::tolerate(bool &flag, const std::string &what) const {
  if (!hasCheck)
    return fail("{} between runs of the same program, so a wrong result would go unseen; make "
                "the workload repeatable, drop varying text with --ignore, or add a --check",
                what);
  flag = true;
  return llvm::Error::success();
}

llvm::Error ExpectedOutput::learnText(Item &item, const std::string &text) const {
  const std::string &name = item.output.name;
  const std::optional<TextMask::Difference> left = item.mask.learn(
      *item.output.text, text, hasCheck ? TextMask::Anything : TextMask::OnlyIncidentals);
  if (!left)
    return llvm::Error::success();
  if (left->line == 0)
    return tolerate(item.contentVaries, "the number of lines in " + name + " differs");
  return fail("two runs of the same program differ at {}. That could be its result, so a wrong one "
              "would go unseen; make the workload repeatable or add a --check, or if it is a time, "
              "name it with --ignore or --metric",
              lineMismatch(name, *left).detail);
}

llvm::Error ExpectedOutput::learn(const std::vector<Output> &run) {
  const Pairing pairing = pair(run);
  for (size_t i = 0; i < items.size(); ++i) {
    Item &item = items[i];
    const Output &first = item.output, *other = pairing.partners[i];
    if (!other || other->kind != first.kind) {
      CT_CHECK(tolerate(item.presenceVaries, first.name + " comes and goes"));
      continue;
    }
    item.nameVaries |= other->name != first.name;
    if (other->hash == first.hash || item.contentVaries)
      continue;
    if (!first.text || !other->text)
      CT_CHECK(tolerate(item.contentVaries, first.name + " is binary or very large, and differs"));
    else
      CT_CHECK(learnText(item, *other->text));
  }
  if (!pairing.extra.empty())
    return tolerate(extrasVary, pairing.extra.front()->name + " comes and goes");
  return llvm::Error::success();
}

llvm::Error ExpectedOutput::requireEvidence() const {
  const bool anyMasked = std::ranges::any_of(items, &Item::isPartlyCompared);
  const auto isEvidence = [&](const Item &item) {
    const Output &output = item.output;
    if (output.size == 0 || !output.modified)
      return false;
    if (!output.text)
      return true;
    const bool isWholeFile = output.kind != Output::Stream && !item.isPartlyCompared();
    if (!anyMasked || isWholeFile)
      return saysAnything(*output.text, command);
    return holdsResults(*output.text, item.mask, command);
  };
  if (hasCheck || llvm::any_of(items, isEvidence))
    return llvm::Error::success();
  return fail("the workload leaves nothing to compare{}, so a wrong result would go unseen; make "
              "it print or write its results, or add a --check",
              anyMasked ? " but the labels of text that varies, such as timings"
                        : " beyond a banner or its own arguments");
}

std::optional<Mismatch> ExpectedOutput::Item::compare(const Output &actual) const {
  if (actual.name != output.name && !nameVaries)
    return Mismatch{
        formatText("{} was {} in place of {}", actual.name, whatHappenedTo(actual), output.name),
        hasDigit(actual.name) ? output.name : ""};
  if (actual.kind != output.kind)
    return Mismatch{formatText("{} was {}, but by the baseline it was {}", actual.name,
                               whatHappenedTo(actual), whatHappenedTo(output))};
  if (contentVaries || actual.hash == output.hash)
    return std::nullopt;
  if (!output.text || !actual.text)
    return Mismatch{formatText("{} differs: {} bytes against the baseline's {}", actual.name,
                               actual.size, output.size)};
  if (const auto difference = mask.firstDifference(*output.text, *actual.text))
    return lineMismatch(output.name, *difference, output.text->size() == actual.text->size());
  return std::nullopt;
}

std::optional<Mismatch> ExpectedOutput::compare(const std::vector<Output> &run) const {
  const Pairing pairing = pair(run);
  for (size_t i = 0; i < items.size(); ++i) {
    const Item &item = items[i];
    if (item.presenceVaries)
      continue;
    if (!pairing.partners[i])
      return Mismatch{item.output.name + " was not " + whatHappenedTo(item.output)};
    if (auto mismatch = item.compare(*pairing.partners[i]))
      return mismatch;
  }
  if (pairing.extra.empty() || extrasVary)
    return std::nullopt;
  const Output &extra = *pairing.extra.front();
  return Mismatch{extra.name + " was " + whatHappenedTo(extra) + ", but not by the baseline"};
}

std::vector<std::string> ExpectedOutput::describeMasks() const {
  std::vector<std::string> lines;
  size_t total = 0;
  const auto add = [&](std::string line) {
    if (total++ < describedMasks)
      lines.push_back(std::move(line));
  };
  for (const Item &item : items) {
    const std::string &name = item.output.name;
    if (item.nameVaries)
      add(name + ": its name");
    if (item.mask.allowsReordering())
      add(name + ": the order of some lines");
    if (item.contentVaries || item.presenceVaries)
      add(name + ": all of it");
    else if (item.mask.maskedLines() > 0)
      item.mask.render(*item.output.text, [&](const TextMask::Line &line) {
        if (line.masked)
          add(formatText("{} line {}: {}", name, line.number, quoteLine(line.text)));
        return true;
      });
  }
  if (extrasVary)
    add("files that only some runs write");
  if (total > lines.size())
    lines.push_back(formatText("and {} more", total - lines.size()));
  return lines;
}

} // namespace ct
