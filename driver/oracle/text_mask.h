#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ct {

/// What stands for text that is not compared.
constexpr llvm::StringLiteral maskedText = "<masked>";

struct Token {
  enum Kind { Number, Word, Symbol } kind;
  llvm::StringRef text;
};

/// Splits a line and drops its white space. `-1.5e-3` is one number; `12.5ms` and `0x7f` are words.
std::vector<Token> tokenise(llvm::StringRef line);

/// The parts of a text that vary between runs of the same program. Shown `took 1.25 s, sum 7` and
/// `took 11.5 s, sum 7`, it accepts any time and any padding on that line, but no other sum.
/// Every call takes the same `reference`, the text of the first run.
class TextMask {
public:
  /// Widens the mask until `other` matches. False, and no change, if the line counts differ.
  bool learn(llvm::StringRef reference, llvm::StringRef other);

  struct Difference {
    size_t line;                                     ///< From 1.
    std::optional<llvm::StringRef> expected, actual; ///< Nothing: the text ended before this line.
  };
  std::optional<Difference> firstDifference(llvm::StringRef reference, llvm::StringRef other) const;

  struct Line {
    size_t number;
    std::string text; ///< With `maskedText` for each part that varies.
    bool masked;
  };
  /// Shows each line to `visit` until that returns false.
  void render(llvm::StringRef reference, llvm::function_ref<bool(const Line &)> visit) const;

  size_t maskedLines() const { return lines.size(); }

private:
  struct LineMask {
    bool whole = false;
    std::set<size_t> tokens;

    void widen(llvm::StringRef reference, llvm::StringRef other);
    bool accepts(llvm::StringRef reference, llvm::StringRef other) const;
    std::string render(llvm::StringRef reference) const;
  };
  std::map<size_t, LineMask> lines;
};

} // namespace ct
