#include "driver/oracle/evidence.h"

#include <boost/regex.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

constexpr size_t enoughStableBytes = 256;
/// Labels are short, and this bounds the work of the expressions.
constexpr size_t examinedLineBytes = 1000;

std::string withoutLabels(const std::string &line) {
  static const boost::regex label(
      // A date in words, with the year that follows its clock.
      R"(\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\s+\d+\b(.*\b20\d\d\b)?)"
      // 14:16:<masked>, 2027-01-02 and 3/10.
      R"(|(\d+|<masked>)([-:/](\d+|<masked>))+(\.\d+)?( [-+]\d{4}\b)?)"
      // Counters: run 1, #1, [1], 1: and 10 runs.
      R"(|\b(run|iter|iteration|trial|round|pass|step|test|rep|repeat|sample|thread|epoch)\s*\d+)"
      R"(|#\d+|\[\s*\d+\s*\]|\b\d+\s*:|^\s*\d+[.)]\s)"
      R"(|\b\d+\s+(runs|iterations|trials|rounds|repetitions|threads)\b)"
      // A time that was too coarse to vary.
      R"(|\b\d+(\.\d+)?\s*([mun]?s|secs?|seconds)\b)",
      boost::regex::perl | boost::regex::icase);
  return boost::regex_replace(line.substr(0, examinedLineBytes), label, " ");
}

bool isResult(const Token &token) {
  const llvm::StringRef digits = token.text.substr(token.text.starts_with("0x") ? 2 : 0);
  return token.kind == Token::Number ||
         (digits.size() >= 6 && llvm::all_of(digits, llvm::isHexDigit));
}

} // namespace

bool holdsResults(llvm::StringRef reference, const TextMask &mask) {
  std::set<std::string> stableLines;
  size_t stableBytes = 0;
  bool found = false;
  mask.render(reference, [&](const TextMask::Line &line) {
    const std::string rest = withoutLabels(line.text);
    if (!llvm::StringRef(line.text).contains(maskedText) && stableLines.insert(rest).second)
      stableBytes += rest.size();
    found = stableBytes >= enoughStableBytes || llvm::any_of(tokenise(rest), isResult);
    return !found;
  });
  return found;
}

} // namespace ct
