#include "support/progress.h"

#include "support/format.h"
#include "support/process.h"
#include "support/terminal.h"

namespace ct {

Progress::Progress(Seconds budgetSeconds)
    : Progress(notes(), showsProgress(), budgetSeconds,
               [start = currentTime()] { return currentTime() - start; }) {}

void Progress::stage(llvm::StringRef name) {
  stageName = name;
  draw();
}

void Progress::best(size_t evaluations, double speedup) {
  standing = formatText(", {} tried, best so far {:.2f}x", evaluations, speedup);
  tick();
}

void Progress::tick() {
  if (elapsed() - drawnAt >= 250ms)
    draw();
}

void Progress::note(const llvm::Twine &text) {
  erase();
  out << "clang-tune: " << printable(text.str()) << "\n";
  draw();
}

void Progress::draw() {
  if (!isTerminal)
    return;
  constexpr size_t width = 20;
  drawnAt = elapsed();
  const size_t filled = std::min(width, static_cast<size_t>(width * drawnAt / budget));
  erase();
  out << formatText("[{}{}] {}/{} s {}{}", std::string(filled, '#'),
                    std::string(width - filled, '.'), static_cast<int>(drawnAt.count()),
                    static_cast<int>(budget.count()), stageName, standing);
}

void Progress::erase() {
  if (isTerminal)
    out << "\r\033[K";
}

} // namespace ct
