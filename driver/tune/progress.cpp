#include "driver/tune/progress.h"

#include "driver/support/process.h"
#include "driver/support/terminal.h"

#include <llvm/Support/FormatVariadic.h>

namespace ct {

Progress::Progress(double budgetSeconds)
    : Progress(notes(), showsProgress(), budgetSeconds,
               [start = monotonicSeconds()] { return monotonicSeconds() - start; }) {}

void Progress::stage(llvm::StringRef name) {
  stageName = name;
  draw();
}

void Progress::best(size_t evaluations, double speedup) {
  standing = llvm::formatv(", {0} tried, best so far {1:f2}x", evaluations, speedup);
  tick();
}

void Progress::tick() {
  if (elapsed() - drawnAt >= 0.25)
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
  out << llvm::formatv("[{0}{1}] {2}/{3} s {4}{5}", std::string(filled, '#'),
                       std::string(width - filled, '.'), static_cast<int>(drawnAt),
                       static_cast<int>(budget), stageName, standing);
}

void Progress::erase() {
  if (isTerminal)
    out << "\r\033[K";
}

} // namespace ct
