#pragma once

#include "driver/oracle/output.h"
#include "driver/oracle/text_mask.h"

namespace ct {

struct Mismatch {
  std::string detail;
  /// The place that differs, if a clock or date that has moved on could be the cause. Else empty.
  std::string clockSuspect;
};

/// The baseline's output, and which parts of it vary between the baseline's own runs.
class ExpectedOutput {
public:
  /// With a check to fall back on, output that varies beyond alignment is masked whole.
  ExpectedOutput(std::vector<Output> firstRun, bool hasCheck);

  /// Masks what differs in another run of the baseline.
  llvm::Error learn(const std::vector<Output> &run);
  /// Fails if, with no check, too little is left to tell a wrong program from a right one.
  llvm::Error requireEvidence() const;

  std::optional<Mismatch> compare(const std::vector<Output> &run) const;
  std::vector<std::string> describeMasks() const;

private:
  struct Item {
    Output output;
    TextMask mask;
    bool nameVaries = false, contentVaries = false, presenceVaries = false;

    bool isPartlyCompared() const { return output.blanked || contentVaries || mask.maskedLines(); }
    std::optional<Mismatch> compare(const Output &actual) const;
  };
  struct Pairing {
    std::vector<const Output *> partners; ///< One for each item; null where there is none.
    std::vector<const Output *> extra;
  };
  /// By name, and then by order of creation.
  Pairing pair(const std::vector<Output> &run) const;
  llvm::Error tolerate(bool &flag, const std::string &what) const;

  std::vector<Item> items;
  bool hasCheck;
  bool extrasVary = false;
};

/// The start of a line in quotes, fit for a terminal.
std::string quoteLine(llvm::StringRef line, size_t width = 80);

} // namespace ct
