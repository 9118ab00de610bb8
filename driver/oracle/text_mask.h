#pragma once

#include "driver/oracle/incidentals.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ct {

struct Token {
  enum Kind { Number, Word, Symbol } kind;
  llvm::StringRef text;
};

/// Splits a line and drops its white space. `-1.5e-3` is one number; `12.5ms` and `0x7f` are words.
std::vector<Token> tokenise(llvm::StringRef line);

/// The parts of a text that vary between runs of the same program. Shown `took 1.25 s, sum 7` and
/// `took 11.5 s, sum 7`, it accepts any time and any padding on that line, but no other sum.
/// Lines that were seen to change places, and all of the same shape, are compared in any order.
/// Every call takes the same `reference`, the text of the first run.
class TextMask {
public:
  struct Difference {
    size_t line;                                     ///< Of the reference, from 1.
    std::optional<llvm::StringRef> expected, actual; ///< Nothing: the text ended before this line.
  };
  enum Allowed { OnlyIncidentals, Anything };
  /// Widens the mask until `other` matches. Returns the first difference that it may not mask, if
  /// any. One in the number of lines it never can, and that has line 0.
  std::optional<Difference> learn(llvm::StringRef reference, llvm::StringRef other,
                                  Allowed allowed);

  std::optional<Difference> firstDifference(llvm::StringRef reference, llvm::StringRef other) const;

  struct Line {
    size_t number;
    std::string text; ///< With `maskedText` for each part that varies.
    bool masked;
  };
  /// Shows each line to `visit` until that returns false.
  void render(llvm::StringRef reference, llvm::function_ref<bool(const Line &)> visit) const;

  size_t maskedLines() const { return lines.size(); }
  bool allowsReordering() const { return !movable.empty(); }

private:
  struct LineMask {
    bool whole = false, incidentals = false;
    std::set<size_t> tokens;

    void widen(llvm::StringRef reference, llvm::StringRef other);
    bool accepts(llvm::StringRef reference, llvm::StringRef other) const;
    std::string render(llvm::StringRef reference) const;
  };
  struct Numbered {
    size_t number;
    llvm::StringRef text;
  };
  /// The lines that keep their places, then the others, sorted.
  std::vector<Numbered> arranged(llvm::StringRef text) const;
  void learnOrder(llvm::StringRef reference, llvm::StringRef other);

  std::map<size_t, LineMask> lines;
  std::set<std::string> movable; ///< Lines without their numbers.
};

} // namespace ct
