#include "driver/oracle/input_watch.h"

namespace ct {
namespace {

std::optional<std::string> hashOfSmall(const Path &file) {
  return llvm::expectedToOptional(readFile(file, 1 << 20)).transform(hashText);
}

} // namespace

InputWatch::InputWatch(const std::map<Path, struct stat> &files) {
  constexpr size_t mostToHash = 1000;
  for (const auto &[path, status] : files)
    if (S_ISREG(status.st_mode))
      inputs[path] = {status, files.size() <= mostToHash && looksUnmodified(status, lookAt(path))
                                  ? hashOfSmall(path)
                                  : std::nullopt};
}

llvm::Error InputWatch::requireUnchanged() {
  const Instant start = currentTime();
  for (auto &[path, input] : inputs) {
    const struct stat now = lookAt(path);
    if (!looksUnmodified(input.status, now) && (!input.hash || hashOfSmall(path) != input.hash))
      return fail("{}, which the workload reads, was changed during the tuning; tune again when it "
                  "holds still, or give the workload a copy",
                  path.string());
    input.status = now;
  }
  nextGlance = start + 50 * (currentTime() - start);
  return llvm::Error::success();
}

llvm::Error InputWatch::glance() {
  return currentTime() < nextGlance ? llvm::Error::success() : requireUnchanged();
}

} // namespace ct
