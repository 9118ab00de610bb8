#include "driver/oracle/evidence.h"

#include <boost/regex.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

constexpr size_t enoughStableBytes = 256;
/// Labels are short, and this bounds the work of the expressions.
constexpr size_t examinedLineBytes = 1000;

std::string withoutBanner(const std::string &line) {
  static const boost::regex banner(
      R"(^.*(\bcopyright\b|\bversion:? v?\d|\bv\d+\.\d|(?<![\d.])\d+\.\d+\.\d+(?![\d.])).*)"
      // Rules, and what benchmark libraries say of the machine and above their tables.
      R"(|^[-=*_#+| ]*$|^(running|run on|cpu caches|load average|\*+warning|benchmark +time)\b.*|^ *l\d (data|instruction|unified)\b.*)"
      // A row of such a table: name, two times and iterations.
      R"(|^\S+( +\S+ [mun]?s){2} +\S+)"
      R"(|\b((matrix|problem|input|grid|array|block|buffer)[ _]size|threads|iterations|repetitions|seed)\b[ :=]*\d+( ?x ?\d+)*)",
      boost::regex::perl | boost::regex::icase);
  return boost::regex_replace(line.substr(0, examinedLineBytes), banner, " ");
}

std::set<llvm::StringRef> wordsOf(const Arguments &command) {
  std::set<llvm::StringRef> words;
  for (const std::string &argument : command)
    for (const Token &token : tokenise(argument))
      words.insert(token.text);
  return words;
}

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
  return boost::regex_replace(withoutBanner(line), label, " ");
}

bool isResult(const Token &token) {
  const llvm::StringRef digits = token.text.substr(token.text.starts_with("0x") ? 2 : 0);
  return token.kind == Token::Number ||
         (digits.size() >= 6 && llvm::all_of(digits, llvm::isHexDigit));
}

} // namespace

bool saysAnything(llvm::StringRef text, const Arguments &command) {
  const std::set<llvm::StringRef> given = wordsOf(command);
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    const std::string rest = withoutBanner(line.str());
    std::vector<Token> words = tokenise(rest);
    std::erase_if(words, [](const Token &token) { return token.kind == Token::Symbol; });
    const auto isGiven = [&](const Token &token) { return given.contains(token.text); };
    // The other words of a line whose numbers all come from the command are their labels.
    if (llvm::any_of(words, isResult))
      return !llvm::all_of(llvm::make_filter_range(words, isResult), isGiven);
    return words.empty() ? !llvm::StringRef(rest).trim().empty() : !llvm::all_of(words, isGiven);
  });
}

bool holdsResults(llvm::StringRef reference, const TextMask &mask, const Arguments &command) {
  const std::set<llvm::StringRef> given = wordsOf(command);
  std::set<std::string> stableLines;
  size_t stableBytes = 0;
  bool found = false;
  mask.render(reference, [&](const TextMask::Line &line) {
    const std::string rest = withoutLabels(line.text);
    if (!line.text.contains(maskedText) && stableLines.insert(rest).second)
      stableBytes += rest.size();
    found =
        stableBytes >= enoughStableBytes || llvm::any_of(tokenise(rest), [&](const Token &token) {
          return isResult(token) && !given.contains(token.text);
        });
    return !found;
  });
  return found;
}

} // namespace ct
