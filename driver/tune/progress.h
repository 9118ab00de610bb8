#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace ct {

/// Tells the user how a tuning is going: notes, and on a terminal a bar that is redrawn.
class Progress {
public:
  Progress(llvm::raw_ostream &out, bool isTerminal, double budgetSeconds,
           std::function<double()> elapsed)
      : out(out), isTerminal(isTerminal), budget(budgetSeconds), elapsed(std::move(elapsed)) {}
  /// On stderr, from now.
  explicit Progress(double budgetSeconds);
  ~Progress() { erase(); }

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
  double budget;
  std::function<double()> elapsed;
  std::string stageName, standing;
  double drawnAt = 0;
};

} // namespace ct
