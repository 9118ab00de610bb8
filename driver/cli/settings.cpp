#include "driver/cli/settings.h"

#include "support/format.h"
#include "support/installation.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ct {
namespace {
using llvm::StringRef;

constexpr uint64_t maxConfigBytes = 1 << 20;
constexpr size_t maxWorkloads = 32;
constexpr StringRef workloadKeys[] = {"run",    "weight", "stdin",  "prepare",
                                      "output", "ignore", "metric", "check"};

/// These belong to one call, not to a project.
bool isSetting(StringRef name, const po::options_description &options) {
  return llvm::is_contained(namesOf(options), name) &&
         !llvm::is_contained({"json", "quiet", "help"}, name);
}

/// A `#` is common in expressions, so only one after a space, outside quotes, starts a comment.
StringRef withoutComment(StringRef value) {
  char quote = 0;
  for (size_t i = 0; i < value.size(); ++i)
    if (quote ? value[i] == quote : value[i] == '"' || value[i] == '\'')
      quote = quote ? '\0' : value[i];
    else if (!quote && value[i] == '#' && i > 0 && llvm::isSpace(value[i - 1]))
      return value.take_front(i);
  return value;
}

/// Quotes around a whole value are for the reader. Those of `"a" "b"` are for the shell.
std::string unquoted(StringRef value) {
  const bool quoted = value.size() >= 2 && (value.front() == '"' || value.front() == '\'') &&
                      value.find(value.front(), 1) == value.size() - 1;
  return (quoted ? value.drop_front().drop_back() : value).str();
}

} // namespace

std::optional<Seconds> parseDuration(StringRef text) {
  constexpr std::pair<StringRef, double> units[] = {{"", 1},   {"ms", 1e-3}, {"s", 1},
                                                    {"m", 60}, {"min", 60},  {"h", 3600}};
  const StringRef number =
      text.trim().take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  double value = 0;
  if (!llvm::to_float(number, value) || value <= 0 || value > 1e6)
    return std::nullopt;
  for (const auto &[name, seconds] : units)
    if (text.trim().drop_front(number.size()).ltrim().equals_insensitive(name))
      return Seconds(value * seconds);
  return std::nullopt;
}

Seconds durationOption(const po::variables_map &values, const char *name) {
  const auto &text = values[name].as<std::string>();
  if (const std::optional<Seconds> seconds = parseDuration(text))
    return *seconds;
  throw po::error(formatText("--{} is '{}'; give a time such as 60s, 2m or 1.5h", name, text));
}

uint64_t countOption(const po::variables_map &values, const char *name, uint64_t least) {
  const auto &text = values[name].as<std::string>();
  if (uint64_t count = 0; llvm::to_integer(StringRef(text).trim(), count, 10) && count >= least)
    return count;
  throw po::error(
      formatText("--{} is '{}'; give a whole number of at least {}", name, text, least));
}

double percentOption(const po::variables_map &values, const char *name) {
  const auto &text = values[name].as<std::string>();
  const StringRef digits = StringRef(text).rtrim("% ");
  if (double percent = 0;
      !digits.empty() && llvm::to_float(digits, percent) && percent >= 0 && percent <= 100)
    return percent / 100;
  throw po::error(formatText("--{} is '{}'; give a percentage from 0 to 100", name, text));
}

std::string nameOption(const po::variables_map &values, const char *name, const Arguments &names) {
  std::string text = StringRef(values[name].as<std::string>()).trim().lower();
  if (llvm::is_contained(names, text))
    return text;
  throw po::error(formatText("--{} is '{}'; give one of {}", name, text, llvm::join(names, ", ")));
}

Config parseConfig(StringRef text, const Path &file, const po::options_description &options) {
  text.consume_front("\xEF\xBB\xBF");
  Config config{po::parsed_options(&options)};
  std::set<std::string> seen;
  // Boost's own reader gives no line numbers, and cuts a value at any `#`.
  const auto lines = llvm::to_vector(llvm::split(text, '\n'));
  for (const auto &[index, line] : llvm::enumerate(lines)) {
    const auto wrong = [&](const llvm::Twine &what) {
      return po::error(formatText("{}:{}: {}", file.string(), index + 1, what.str()));
    };
    if (line.trim().empty() || line.ltrim().starts_with("#"))
      continue;
    if (StringRef name = withoutComment(line).trim();
        name.consume_front("[") && name.consume_back("]")) {
      if (name.trim().empty() ||
          llvm::is_contained(llvm::make_first_range(config.workloads), name.trim()))
        throw wrong("each workload needs a name of its own");
      if (config.workloads.size() == maxWorkloads)
        throw wrong("there may be " + llvm::Twine(maxWorkloads) + " workloads at most");
      config.workloads.emplace_back(llvm::json::fixUTF8(name.trim()), &options);
      seen.clear();
      continue;
    }
    const auto [left, right] = line.split('=');
    std::string key = left.trim().lower();
    std::ranges::replace(key, '_', '-');
    if (!line.contains('='))
      throw wrong("expected `key = value`");
    if (!isSetting(key, options))
      throw wrong("unknown key '" + left.trim() + "'; the nearest is '" +
                  nearestName(key, namesOf(options)) + "'");
    const bool isList =
        dynamic_cast<const po::typed_value<Arguments> *>(options.find(key, false).semantic().get());
    if (!seen.insert(key).second && !isList)
      throw wrong("'" + key + "' is set a second time" +
                  (key == "run" ? "; put a line such as [large] before each workload" : ""));
    if (!config.workloads.empty() && !llvm::is_contained(workloadKeys, key))
      throw wrong("'" + key + "' holds for all workloads; put it before the first section");
    std::string value = unquoted(withoutComment(right).trim());
    if (key == "program" || key == "stdin" || key == "output" || key == "shared-folder")
      value = file.parent_path() / value;
    (config.workloads.empty() ? config.settings : config.workloads.back().second)
        .options.emplace_back(key, Arguments{value});
  }
  for (const auto &[name, section] : config.workloads)
    if (!std::ranges::contains(section.options, "run", &po::option::string_key))
      throw po::error(formatText("{}: [{}] has no `run`", file.string(), name));
  return config;
}

llvm::Expected<Path> addEnvironmentAndConfig(Invocation &invocation) {
  const auto optionOf = [&](const std::string &variable) {
    StringRef suffix = variable;
    std::string name = suffix.consume_front("CLANG_TUNE_") ? suffix.lower() : "";
    std::ranges::replace(name, '_', '-');
    const bool isSet = !environmentValue(variable.c_str()).empty();
    return !name.empty() && isSet && isSetting(name, invocation.options) ? name : "";
  };
  po::store(po::parse_environment(invocation.options, optionOf), invocation.values);
  const bool workloadIsGiven = invocation.values.contains("run");

  const Path file = findAbove(invocation.directory, "clang-tune.conf");
  if (file.empty())
    return invocation.directory;
  if (!isTrusted(file)) {
    notes() << "clang-tune: ignoring " << file.string() << ", which belongs to another user\n";
    return invocation.directory;
  }
  CT_TRY(text, readFile(file, maxConfigBytes));
  const Config config = parseConfig(text, file, invocation.options);
  if (!workloadIsGiven && invocation.workload.empty())
    for (const auto &[name, section] : config.workloads) {
      po::variables_map &values = invocation.sections.emplace_back(name, invocation.values).second;
      po::store(section, values);
      po::store(config.settings, values);
    }
  po::store(config.settings, invocation.values);
  return workloadIsGiven ? invocation.directory : file.parent_path();
}

} // namespace ct
