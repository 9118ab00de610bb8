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

/// Adds the times that it blanks to `times`, with NaN for one that is not a number.
std::string blankMetric(const std::string &text, const boost::regex &metric,
                        std::vector<double> &times) {
  std::string result;
  auto copied = text.begin();
  for (boost::sregex_iterator match(text.begin(), text.end(), metric), end; match != end; ++match) {
    const boost::ssub_match &group = (*match)[1];
    if (!group.matched || group.first < copied)
      continue;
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

llvm::Expected<std::string> hashFile(const Path &path) {
  std::ifstream file(path, std::ios::binary);
  std::string hash, block(1 << 20, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = hashText(hash + hashText(llvm::StringRef(block).take_front(file.gcount())));
  if (!file.eof())
    return fail("cannot read {}, which the workload wrote; make it readable", path.string());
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

llvm::Error OutputReader::readContent(const Path &path, Output &output,
                                      std::vector<double> &times) const {
  std::error_code ignored;
  output.size = std::filesystem::file_size(path, ignored);
  if (output.size > textLimitBytes) {
    CT_TRY(hash, hashFile(path));
    output.hash = hash;
    return llvm::Error::success();
  }
  CT_TRY(content, readFile(path));
  const bool isText = content.find('\0') == std::string::npos;
  try {
    const size_t timesBefore = times.size();
    if (expressions->metric && output.kind == Output::Stream)
      content = blankMetric(content, *expressions->metric, times);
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
    output.kind = isFile(path) ? Output::File : Output::Missing;
    if (output.kind == Output::File)
      CT_CHECK(readContent(path, output, noTimes));
    break;
  case FileChange::Link:
    output.kind = Output::Link;
    output.text = std::filesystem::read_symlink(path, ignored).string();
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
                                             const std::vector<FileChange> &changes) const {
  RunOutput run{{Output{"stdout"}, Output{"stderr"}}};
  std::vector<double> times;
  CT_CHECK(readContent(standardOutput, run.outputs[0], times));
  CT_CHECK(readContent(standardError, run.outputs[1], times));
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
    CT_TRY(output, readChange({path, FileChange::File}));
    if (output.kind == Output::File)
      output.kind = Output::Named;
    run.outputs.push_back(std::move(output));
  }
  return run;
}

} // namespace ct
