#include "driver/oracle/text_mask.h"

#include <llvm/ADT/STLExtras.h>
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

std::string shapeOf(llvm::StringRef line) {
  std::string shape;
  const std::string plain = withoutIncidentals(line);
  for (const Token &token : tokenise(plain))
    shape += llvm::any_of(token.text, llvm::isDigit) ? "0 " : token.text.str() + " ";
  return shape;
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
    (withoutIncidentals(reference) == withoutIncidentals(other) ? incidentals : whole) = true;
}

bool TextMask::LineMask::accepts(llvm::StringRef reference, llvm::StringRef other) const {
  if (whole || (incidentals && withoutIncidentals(reference) == withoutIncidentals(other)))
    return true;
  const auto positions = differingTokens(reference, other);
  return positions && std::ranges::includes(tokens, *positions);
}

std::string TextMask::LineMask::render(llvm::StringRef reference) const {
  if (whole)
    return maskedText.str();
  if (incidentals)
    return withoutIncidentals(reference);
  const std::vector<Token> all = tokenise(reference);
  std::string text;
  const char *copied = reference.begin();
  for (const size_t position : tokens) {
    text.append(copied, all[position].text.begin()).append(maskedText);
    copied = all[position].text.end();
  }
  return text.append(copied, reference.end());
}

std::vector<TextMask::Numbered> TextMask::arranged(llvm::StringRef text) const {
  std::vector<Numbered> all;
  std::multimap<std::string, Numbered> moving;
  LineReader reader(text);
  for (size_t number = 1; const auto line = reader.next(); ++number)
    if (!movable.empty() && movable.contains(shapeOf(*line)))
      moving.emplace(withoutIncidentals(*line), Numbered{number, *line});
    else
      all.push_back({number, *line});
  llvm::append_range(all, llvm::make_second_range(moving));
  return all;
}

void TextMask::learnOrder(llvm::StringRef reference, llvm::StringRef other) {
  std::multiset<std::string> left, came;
  for (const auto &[expected, actual] : llvm::zip(arranged(reference), arranged(other)))
    if (expected.text != actual.text)
      if (std::string a = withoutIncidentals(expected.text), b = withoutIncidentals(actual.text);
          a != b) {
        left.insert(std::move(a));
        came.insert(std::move(b));
      }
  if (left == came)
    for (const std::string &line : left)
      movable.insert(shapeOf(line));
}

std::optional<TextMask::Difference> TextMask::learn(llvm::StringRef reference,
                                                    llvm::StringRef other, Allowed allowed) {
  if (reference.count('\n') != other.count('\n'))
    return Difference{};
  learnOrder(reference, other);
  for (const auto &[expected, actual] : llvm::zip(arranged(reference), arranged(other))) {
    if (expected.text == actual.text)
      continue;
    if (allowed == OnlyIncidentals &&
        withoutIncidentals(expected.text) != withoutIncidentals(actual.text))
      return Difference{expected.number, expected.text, actual.text};
    lines[expected.number].widen(expected.text, actual.text);
  }
  return std::nullopt;
}

std::optional<TextMask::Difference> TextMask::firstDifference(llvm::StringRef reference,
                                                              llvm::StringRef other) const {
  const auto textOf = [](const Numbered &line) { return line.text; };
  const std::vector<Numbered> first = arranged(reference), second = arranged(other);
  for (const auto &[expected, actual] : llvm::zip_longest(first, second)) {
    if (!expected || !actual)
      return Difference{(expected ? expected : actual)->number, expected.transform(textOf),
                        actual.transform(textOf)};
    if (expected->text == actual->text)
      continue;
    if (const auto mask = lines.find(expected->number);
        mask == lines.end() || !mask->second.accepts(expected->text, actual->text))
      return Difference{expected->number, expected->text, actual->text};
  }
  return std::nullopt;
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
