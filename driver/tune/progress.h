#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace ct {

/// Tells the user how a tuning is going: a bar that is redrawn on a terminal, lines elsewhere.
class Progress {
public:
  Progress(llvm::raw_ostream &out, bool isTerminal, double budgetSeconds,
           std::function<double()> elapsed)
      : out(out), isTerminal(isTerminal), budget(budgetSeconds), elapsed(std::move(elapsed)) {}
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
