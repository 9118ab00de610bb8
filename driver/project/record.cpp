#include "driver/project/record.h"

#include "driver/project/fingerprint.h"
#include "support/installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ct {
namespace {
using llvm::StringRef;

constexpr const char *compilerVariables[] = {"CPATH",        "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                             "LIBRARY_PATH", "LD_RUN_PATH",    "SOURCE_DATE_EPOCH",
                                             "COMPILER_PATH"};
constexpr uint64_t folderBytes = 512 << 10;

std::string encode(const Record &record) {
  std::string text;
  const auto field = [&](StringRef key, const llvm::Twine &value) {
    text += (key + "=" + value).str() + '\0';
  };
  field("format", "1");
  field("directory", record.directory.string());
  field("output", record.output.string());
  field("cxx", llvm::Twine(int{record.cxx}));
  field("milliseconds", llvm::Twine(static_cast<int>(record.seconds / 1ms)));
  field("merging", llvm::Twine(static_cast<int>(record.merging)));
  field("mergedLink", record.mergedLink);
  field("mergeProblem", record.mergeProblem);
  for (const auto &[name, value] : record.environment)
    field("variable", name + "=" + value);
  for (const RecordedSource &source : record.sources) {
    field("source", llvm::Twine(static_cast<int>(source.outcome)) + "=" + source.name);
    field("offered", source.offered);
    field("verifiedTime", llvm::Twine(source.verifiedTime));
    for (const std::string &function : source.edited)
      field("edited", function);
  }
  for (const std::string &argument : record.arguments)
    field("argument", argument);
  return text;
}

int numberIn(StringRef text) {
  int number = 0;
  llvm::to_integer(text, number);
  return number;
}

std::optional<Record> load(const Path &path) {
  const std::optional<std::string> content = llvm::expectedToOptional(readFile(path));
  if (!content || StringRef(*content).split('\0').first != "format=1" || content->back() != '\0')
    return std::nullopt;
  Record record{.time = modificationTime(path)};
  for (const StringRef field : llvm::split(*content, '\0')) {
    const auto [key, value] = field.split('=');
    const auto [left, right] = value.split('=');
    if (key == "argument")
      record.arguments.emplace_back(value);
    else if (key == "directory")
      record.directory = value.str();
    else if (key == "output")
      record.output = value.str();
    else if (key == "cxx")
      record.cxx = numberIn(value);
    else if (key == "milliseconds")
      record.seconds = numberIn(value) * 1ms;
    else if (key == "merging")
      record.merging = static_cast<Outcome>(numberIn(value));
    else if (key == "mergedLink")
      record.mergedLink = value;
    else if (key == "mergeProblem")
      record.mergeProblem = value;
    else if (key == "variable")
      record.environment[left.str()] = right;
    else if (key == "source")
      record.sources.push_back({right.str(), static_cast<Outcome>(numberIn(left))});
    else if (key == "offered" && !record.sources.empty())
      record.sources.back().offered = value;
    else if (key == "verifiedTime" && !record.sources.empty())
      record.sources.back().verifiedTime = numberIn(value);
    else if (key == "edited" && !record.sources.empty())
      record.sources.back().edited.emplace_back(value);
  }
  return record;
}

/// The records of all folders whose names pass the filter, newest first.
std::vector<Record> loadAll(const std::vector<Path> &folders,
                            llvm::function_ref<bool(StringRef)> wanted) {
  std::vector<Record> records;
  for (const Path &folder : folders)
    for (const Path &file : listDirectory(folder))
      if (wanted(file.filename().string()))
        if (std::optional<Record> record = load(file))
          records.push_back(std::move(*record));
  std::ranges::stable_sort(records, std::greater(), &Record::time);
  return records;
}

void cutBack(const Path &folder) {
  std::vector<std::pair<int64_t, Path>> files;
  for (const Path &file : listDirectory(folder))
    files.emplace_back(modificationTime(file), file);
  std::ranges::sort(files, std::greater());
  uint64_t total = 0;
  std::error_code error;
  for (const auto &[time, file] : files) {
    if (total >= folderBytes)
      std::filesystem::remove(file, error);
    else if (const uint64_t size = std::filesystem::file_size(file, error); !error)
      total += llvm::alignTo(size, 4096);
  }
}

} // namespace

Command Record::command(const Arguments &replacement) const {
  Command command{.arguments = {clangPath(cxx)}, .directory = directory};
  llvm::append_range(command.arguments, replacement);
  for (const char *name : compilerVariables)
    command.environment[name] = environment.contains(name) ? environment.at(name) : "";
  return command;
}

Record Record::startedHere(const CompilerCall &call) {
  std::error_code ignored;
  Record record{.directory = std::filesystem::current_path(ignored),
                .arguments = call.wordsWithout({}),
                .cxx = call.cxx};
  for (const char *name : compilerVariables)
    if (std::string value = environmentValue(name); !value.empty())
      record.environment[name] = std::move(value);
  return record;
}

llvm::Error RecordStore::add(const Record &record) const {
  CT_TRY(fingerprint, fingerprintFile(record.output));
  const Path folder = root / fingerprint.substr(0, 2);
  CT_CHECK(
      writeFile(folder / (fingerprint + "-" + hashText(record.output.string())), encode(record)));
  // One call in sixteen pays for the listing.
  if (fingerprint.back() == '0')
    cutBack(folder);
  return llvm::Error::success();
}

std::optional<Record> RecordStore::find(const std::string &fingerprint, const Path &near) const {
  const std::vector<Record> records =
      loadAll({root / fingerprint.substr(0, 2)},
              [&](StringRef name) { return name.starts_with(fingerprint); });
  const auto closest = std::ranges::max_element(records, {}, [&](const Record &record) {
    return std::distance(near.begin(), std::ranges::mismatch(near, record.output).in1);
  });
  return closest == records.end() ? std::nullopt : std::optional(*closest);
}

std::optional<Record> RecordStore::findFile(const Path &file) const {
  const std::optional<std::string> fingerprint = llvm::expectedToOptional(fingerprintFile(file));
  return fingerprint ? find(*fingerprint, file) : std::nullopt;
}

std::optional<Record> RecordStore::findByOutput(const Path &output) const {
  const std::string suffix = hashText(output.string());
  const std::vector<Record> records =
      loadAll(listDirectory(root), [&](StringRef name) { return name.ends_with(suffix); });
  return records.empty() ? std::nullopt : std::optional(records.front());
}

std::vector<Record> RecordStore::under(const Path &folder) const {
  std::map<Path, Record> newest;
  for (Record &record : loadAll(listDirectory(root), [](StringRef) { return true; }))
    if (isWithin(record.directory, folder) || llvm::any_of(record.sources, [&](const auto &source) {
          return isWithin((record.directory / source.name).lexically_normal(), folder);
        }))
      newest.try_emplace(record.output, std::move(record));
  std::vector<Record> records;
  records.reserve(newest.size());
  for (auto &[output, record] : newest)
    records.push_back(std::move(record));
  return records;
}

} // namespace ct
