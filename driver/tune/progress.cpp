#include "driver/tune/progress.h"

#include <llvm/Support/FormatVariadic.h>

namespace ct {

void Progress::stage(llvm::StringRef name) {
  stageName = name;
  draw();
}

void Progress::best(size_t evaluations, double speedup) {
  standing = llvm::formatv(", {0} tried, best so far {1:f2}x", evaluations, speedup);
  tick();
}

void Progress::tick() {
  if (elapsed() - drawnAt >= (isTerminal ? 0.25 : std::max(budget / 10, 2.0)))
    draw();
}

void Progress::note(const llvm::Twine &text) {
  erase();
  out << "clang-tune: " << text << "\n";
  if (isTerminal)
    draw();
}

void Progress::draw() {
  constexpr size_t width = 20;
  drawnAt = elapsed();
  const size_t filled = std::min(width, static_cast<size_t>(width * drawnAt / budget));
  erase();
  out << llvm::formatv("[{0}{1}] {2}/{3} s {4}{5}", std::string(filled, '#'),
                       std::string(width - filled, '.'), static_cast<int>(drawnAt),
                       static_cast<int>(budget), stageName, standing)
      << (isTerminal ? "" : "\n");
}

void Progress::erase() {
  if (isTerminal)
    out << "\r\033[K";
}

} // namespace ct
