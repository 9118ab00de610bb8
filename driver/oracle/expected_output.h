#pragma once

#include "driver/oracle/output.h"
#include "driver/oracle/text_mask.h"

namespace ct {

struct Mismatch {
  std::string detail;
  /// The place that differs, if a clock that has moved on, or threads that ran in another order,
  /// could be the cause. Else empty.
  std::string clockSuspect;
};

/// The baseline's output, and which parts of it vary between the baseline's own runs.
class ExpectedOutput {
public:
  /// Only with a check to fall back on may anything vary but times, dates, ids and the order of
  /// lines.
  ExpectedOutput(std::vector<Output> firstRun, const Workload &workload);

  /// Masks what differs in another run of the baseline.
  llvm::Error learn(const std::vector<Output> &run);
  /// Whether `learn` would succeed.
  bool wouldLearn(const std::vector<Output> &run) const {
    return !compare(run) || !llvm::errorToBool(ExpectedOutput(*this).learn(run));
  }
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
  llvm::Error learnText(Item &item, const std::string &text) const;
  llvm::Error tolerate(bool &flag, const std::string &what) const;

  std::vector<Item> items;
  Arguments command;
  bool hasCheck;
  bool extrasVary = false;
};

/// The start of a line in quotes, fit for a terminal.
std::string quoteLine(llvm::StringRef line, size_t width = 80);

} // namespace ct
