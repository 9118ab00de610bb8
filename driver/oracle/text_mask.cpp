#include "driver/oracle/text_mask.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ct {
namespace {

/// Bytes above 127 are parts of UTF-8 letters.
bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c);
}

/// Where the number at `start` ends; `start` if there is none.
size_t endOfNumber(llvm::StringRef line, size_t start) {
  const auto has = [&](size_t at, llvm::StringRef set) {
    return at < line.size() && set.contains(line[at]);
  };
  const auto digitsEnd = [&](size_t from, size_t otherwise) {
    const size_t count = line.substr(from).take_while(llvm::isDigit).size();
    return count > 0 ? from + count : otherwise;
  };
  // The dashes in 2027-01-02 are not signs.
  const bool hasSign = has(start, "+-") && (start == 0 || !isWordCharacter(line[start - 1]));
  size_t end = digitsEnd(start + hasSign, start);
  if (end == start)
    return start;
  if (has(end, "."))
    end = digitsEnd(end + 1, end);
  if (has(end, "eE"))
    end = digitsEnd(end + 1 + has(end + 1, "+-"), end);
  return end;
}

/// A text with n line ends has n + 1 lines, so a missing final one is a difference.
class LineReader {
public:
  explicit LineReader(llvm::StringRef text) : rest(text) {}

  std::optional<llvm::StringRef> next() {
    if (!rest)
      return std::nullopt;
    const auto [line, after] = rest->split('\n');
    rest = line.size() < rest->size() ? std::optional(after) : std::nullopt;
    return line;
  }

private:
  std::optional<llvm::StringRef> rest;
};

/// The positions of the words and numbers that differ; nothing if the lines differ in shape.
std::optional<std::set<size_t>> differingTokens(llvm::StringRef first, llvm::StringRef second) {
  const std::vector<Token> a = tokenise(first), b = tokenise(second);
  if (a.size() != b.size())
    return std::nullopt;
  std::set<size_t> positions;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].text == b[i].text)
      continue;
    if (a[i].kind == Token::Symbol || b[i].kind == Token::Symbol)
      return std::nullopt;
    positions.insert(i);
  }
  return positions;
}

} // namespace

std::vector<Token> tokenise(llvm::StringRef line) {
  std::vector<Token> tokens;
  for (size_t start = 0; start < line.size();) {
    if (llvm::isSpace(line[start])) {
      ++start;
      continue;
    }
    const size_t numberEnd = endOfNumber(line, start);
    const size_t end = numberEnd + line.substr(numberEnd).take_while(isWordCharacter).size();
    if (end == start)
      tokens.push_back({Token::Symbol, line.substr(start, 1)});
    else
      tokens.push_back({end == numberEnd ? Token::Number : Token::Word, line.slice(start, end)});
    start += tokens.back().text.size();
  }
  return tokens;
}

void TextMask::LineMask::widen(llvm::StringRef reference, llvm::StringRef other) {
  if (auto positions = differingTokens(reference, other))
    tokens.merge(*positions);
  else
    whole = true;
}

bool TextMask::LineMask::accepts(llvm::StringRef reference, llvm::StringRef other) const {
  if (whole)
    return true;
  const auto positions = differingTokens(reference, other);
  return positions && std::ranges::includes(tokens, *positions);
}

std::string TextMask::LineMask::render(llvm::StringRef reference) const {
  if (whole)
    return maskedText.str();
  const std::vector<Token> all = tokenise(reference);
  std::string text;
  const char *copied = reference.begin();
  for (const size_t position : tokens) {
    text.append(copied, all[position].text.begin()).append(maskedText);
    copied = all[position].text.end();
  }
  return text.append(copied, reference.end());
}

bool TextMask::learn(llvm::StringRef reference, llvm::StringRef other) {
  if (reference.count('\n') != other.count('\n'))
    return false;
  LineReader first(reference), second(other);
  for (size_t number = 1; const auto expected = first.next(); ++number)
    if (const auto actual = second.next(); expected != actual)
      lines[number].widen(*expected, *actual);
  return true;
}

std::optional<TextMask::Difference> TextMask::firstDifference(llvm::StringRef reference,
                                                              llvm::StringRef other) const {
  LineReader first(reference), second(other);
  for (size_t number = 1;; ++number) {
    const auto expected = first.next(), actual = second.next();
    if (!expected && !actual)
      return std::nullopt;
    if (expected == actual)
      continue;
    const auto mask = lines.find(number);
    if (!expected || !actual || mask == lines.end() || !mask->second.accepts(*expected, *actual))
      return Difference{number, expected, actual};
  }
}

void TextMask::render(llvm::StringRef reference,
                      llvm::function_ref<bool(const Line &)> visit) const {
  LineReader reader(reference);
  for (size_t number = 1; const auto line = reader.next(); ++number) {
    const auto mask = lines.find(number);
    const bool masked = mask != lines.end();
    if (!visit({number, masked ? mask->second.render(*line) : line->str(), masked}))
      return;
  }
}

} // namespace ct
