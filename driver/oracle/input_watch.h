#pragma once

#include "driver/sandbox/file_state.h"

#include <map>

namespace ct {

/// The files that the workload reads. If one changes, so may the output, and that must not be taken
/// for a wrong candidate or for text that varies by itself.
class InputWatch {
public:
  InputWatch() = default;
  explicit InputWatch(const std::map<Path, struct stat> &files);

  llvm::Error requireUnchanged();
  /// Likewise, but so seldom that it takes at most 2% of the time.
  llvm::Error glance();

private:
  struct Input {
    struct stat status;
    std::optional<std::string> hash; ///< Of a small one, which may then be saved again unchanged.
  };
  std::map<Path, Input> inputs;
  Instant nextGlance;
};

} // namespace ct
