#pragma once

#include "support/time.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace ct {

/// Tells the user how a tuning is going: notes, and on a terminal a bar that is redrawn.
class Progress {
public:
  Progress(llvm::raw_ostream &out, bool isTerminal, Seconds budgetSeconds,
           std::function<Seconds()> elapsed)
      : out(out), isTerminal(isTerminal), budget(budgetSeconds), elapsed(std::move(elapsed)) {}
  /// On stderr, from now.
  explicit Progress(Seconds budgetSeconds);
  ~Progress() { erase(); }

  void setBudget(Seconds seconds) { budget = seconds; }
  void stage(llvm::StringRef name);
  /// `speedup` is the leader's as the search sees it.
  void best(size_t evaluations, double speedup);
  /// Moves the bar on, if it is time to.
  void tick();
  /// A line that stays.
  void note(const llvm::Twine &text);

private:
  void draw();
  void erase();

  llvm::raw_ostream &out;
  bool isTerminal;
  Seconds budget;
  std::function<Seconds()> elapsed;
  std::string stageName, standing;
  Seconds drawnAt{};
};

} // namespace ct
