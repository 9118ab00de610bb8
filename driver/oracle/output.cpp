#include "driver/oracle/output.h"

#include "driver/oracle/text_mask.h"

#include <boost/regex.hpp>
#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <fstream>
#include <numeric>

namespace ct {
namespace {

/// Bounds our memory when a run writes many large files.
constexpr uint64_t totalTextLimitBytes = 4 * textLimitBytes;

llvm::Expected<boost::regex> compile(const char *option, const std::string &pattern) {
  try {
    // As in Perl, a dot stops at the end of its line.
    return boost::regex(pattern, boost::regex::perl | boost::regex::no_mod_s);
  } catch (const boost::regex_error &error) {
    return fail("{} '{}' is not a regular expression: {}; use Perl syntax", option, pattern,
                llvm::StringRef(error.what()).split('.').first.lower());
  }
}

/// Whether the words after a number make it a rate, as in `900 requests per second` or `3 MB/s`.
bool isFollowedByRate(std::string::const_iterator from, std::string::const_iterator end) {
  static const boost::regex unit(R"([a-z ]{0,24}(/| per )s(ec(ond)?)?\b| ?([kmgt]?flops|fps)\b)",
                                 boost::regex::icase);
  return boost::regex_search(from, end, unit, boost::match_continuous);
}

/// Adds the times that it blanks to `times`, with NaN for one that is not a number.
llvm::Expected<std::string> blankMetric(const std::string &text, const boost::regex &metric,
                                        std::vector<double> &times) {
  std::string result;
  auto copied = text.begin();
  for (boost::sregex_iterator match(text.begin(), text.end(), metric), end; match != end; ++match) {
    const boost::ssub_match &group = (*match)[1];
    if (!group.matched || group.first < copied)
      continue;
    if (isFollowedByRate(group.second, text.end()))
      return fail("--metric '{}' matches a rate, but lower counts as better; give it a time, or "
                  "leave it out",
                  metric.str());
    double time = 0;
    times.push_back(llvm::StringRef(group.str()).trim().getAsDouble(time) ? NAN : time);
    // A shorter time is often padded to the same width.
    result.append(copied, group.first);
    result.resize(llvm::StringRef(result).rtrim(" \t").size());
    result.append(" ").append(maskedText).append(" ");
    copied = std::find_if(group.second, text.end(), [](char c) { return c != ' ' && c != '\t'; });
  }
  return result.append(copied, text.end());
}

llvm::Error unreadable(const Output &output) {
  return fail("cannot read {}, which the workload wrote; make it readable", output.name);
}

llvm::Expected<std::string> hashFile(const Path &path, const Output &output) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(output.start));
  std::string hash, block(1 << 20, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = hashText(hash + hashText(llvm::StringRef(block).take_front(file.gcount())));
  if (!file.eof())
    return unreadable(output);
  return hash;
}

} // namespace

struct OutputReader::Expressions {
  std::optional<boost::regex> metric;
  std::vector<boost::regex> ignore;
};

llvm::Expected<OutputReader> OutputReader::create(const Workload &workload) {
  Expressions expressions;
  for (const std::string &pattern : workload.ignore) {
    CT_TRY(ignore, compile("--ignore", pattern));
    expressions.ignore.push_back(ignore);
  }
  if (!workload.metric.empty()) {
    CT_TRY(metric, compile("--metric", workload.metric));
    if (metric.mark_count() == 0)
      return fail("--metric '{}' has no group; put the time in parentheses, as in "
                  "'time: ([0-9.]+)'",
                  workload.metric);
    expressions.metric = metric;
  }
  OutputReader reader;
  reader.directory = workload.directory;
  reader.named = workload.outputs;
  reader.expressions = std::make_shared<Expressions>(std::move(expressions));
  return reader;
}

llvm::Error OutputReader::readContent(const Path &path, uint64_t start, Output &output,
                                      std::vector<double> &times) const {
  std::error_code ignored;
  const uint64_t bytes = std::filesystem::file_size(path, ignored);
  start = std::min(start, bytes);
  output.size = bytes - start;
  output.start = start;
  if (output.size > textLimitBytes) {
    CT_TRY(hash, hashFile(path, output));
    output.hash = hash;
    return llvm::Error::success();
  }
  std::string content(output.size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .seekg(static_cast<std::streamoff>(start))
           .read(content.data(), std::ssize(content)))
    return unreadable(output);
  const bool isText = !content.contains('\0');
  try {
    const size_t timesBefore = times.size();
    if (expressions->metric && output.kind == Output::Stream)
      CT_CHECK(blankMetric(content, *expressions->metric, times).moveInto(content));
    const size_t sizeBefore = content.size();
    if (isText)
      for (const boost::regex &ignore : expressions->ignore)
        content = boost::regex_replace(content, ignore, "");
    output.blanked = times.size() != timesBefore || content.size() != sizeBefore;
  } catch (const std::runtime_error &) {
    return fail("--ignore or --metric backtracks too much on {}; simplify it", output.name);
  }
  output.hash = hashText(content);
  if (isText)
    output.text = std::move(content);
  return llvm::Error::success();
}

llvm::Expected<Output> OutputReader::readChange(const FileChange &change) const {
  const Path &path = change.path;
  Output output{isWithin(path, directory) ? path.lexically_relative(directory) : path};
  if (output.name == "stdout" || output.name == "stderr")
    output.name.insert(0, "./");
  output.modified = change.modified;
  std::error_code ignored;
  std::vector<double> noTimes;
  switch (change.kind) {
  case FileChange::File:
    output.kind = isFile(change.content) ? Output::File : Output::Missing;
    if (output.kind == Output::File)
      CT_CHECK(readContent(change.content, change.start, output, noTimes));
    break;
  case FileChange::Link:
    output.kind = Output::Link;
    output.text = std::filesystem::read_symlink(change.content, ignored).string();
    output.hash = hashText(*output.text);
    break;
  case FileChange::Folder:
    output.kind = Output::Folder;
    break;
  case FileChange::Deleted:
    output.kind = Output::Deleted;
    break;
  }
  return output;
}

llvm::Expected<RunOutput> OutputReader::read(const Path &standardOutput, const Path &standardError,
                                             const std::vector<FileChange> &changes,
                                             const NameTree &names) const {
  RunOutput run{{Output{"stdout"}, Output{"stderr"}}};
  std::vector<double> times;
  CT_CHECK(readContent(standardOutput, 0, run.outputs[0], times));
  CT_CHECK(readContent(standardError, 0, run.outputs[1], times));
  if (!times.empty() && llvm::all_of(times, [](double t) { return std::isfinite(t) && t >= 0; }))
    run.metric = std::accumulate(times.begin(), times.end(), 0.0);

  uint64_t textBytes = 0;
  for (const FileChange &change : changes) {
    CT_TRY(output, readChange(change));
    textBytes += output.text ? output.text->size() : 0;
    if (textBytes > totalTextLimitBytes)
      output.text.reset();
    run.outputs.push_back(std::move(output));
  }
  for (const Path &name : named) {
    const Path path = resolve(directory, name);
    if (std::ranges::contains(changes, path, &FileChange::path))
      continue;
    CT_TRY(output, readChange({path, FileChange::File, names.realPathOf(path.native())}));
    if (output.kind == Output::File)
      output.kind = Output::Named;
    run.outputs.push_back(std::move(output));
  }
  return run;
}

} // namespace ct
