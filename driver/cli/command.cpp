#include "driver/cli/command.h"

namespace ct {

Arguments namesOf(const po::options_description &options) {
  Arguments names;
  for (const auto &option : options.options())
    names.push_back(option->long_name());
  return names;
}

po::options_description optionsOf(const CliCommand &command) {
  po::options_description options("Options", 100);
  command.describe(options);
  auto add = options.add_options();
  add("json", "print one JSON object on stdout");
  add("quiet,q", "print no progress and no notes");
  add("help,h", "show this help");
  return options;
}

std::string formatTable(const std::vector<Arguments> &rows) {
  std::map<size_t, size_t> widths;
  for (const Arguments &row : rows)
    for (const auto &[column, cell] : llvm::enumerate(row))
      widths[column] = std::max(widths[column], cell.size());
  std::string text;
  for (const Arguments &row : rows) {
    std::string line;
    for (const auto &[column, cell] : llvm::enumerate(row))
      line += cell + std::string(widths[column] + 2 - cell.size(), ' ');
    text += llvm::StringRef(line).rtrim().str() + "\n";
  }
  return text;
}

std::string displayName(const Path &path, const Path &workingDirectory) {
  const std::string relative = path.lexically_relative(workingDirectory);
  return llvm::json::fixUTF8(relative.starts_with("../../../") ? path.string() : relative);
}

} // namespace ct
