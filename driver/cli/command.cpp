#include "driver/cli/command.h"

namespace ct {

std::string printable(llvm::StringRef text) {
  std::string result = text.str();
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; },
      '?');
  return result;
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
