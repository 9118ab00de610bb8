#include "support/terminal.h"

#include "support/installation.h"

#include <algorithm>

namespace ct {
namespace {
bool quiet = false;
}

void beQuiet() {
  quiet = true;
}

llvm::raw_ostream &notes() {
  return quiet ? llvm::nulls() : llvm::errs();
}

bool showsProgress() {
  return notes().is_displayed() && environmentValue("TERM") != "dumb";
}

bool wantsColour(const llvm::raw_ostream &stream) {
  return stream.has_colors() && environmentValue("NO_COLOR").empty();
}

std::string printable(llvm::StringRef text) {
  std::string result = text.str();
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; },
      '?');
  return result;
}

std::string nearestName(llvm::StringRef word, llvm::ArrayRef<std::string> names) {
  return *std::ranges::min_element(
      names, {}, [&](const std::string &name) { return word.edit_distance_insensitive(name); });
}

} // namespace ct
