#pragma once

#include <string>
#include <vector>

namespace ct {

struct Finding {
  std::string subject, text;
  std::string fix;        ///< Empty if there is nothing to do.
  bool isProblem = false; ///< Tuning cannot work fully without the fix.
};

/// Checks the toolchain and this machine by tuning a small program part of the way.
std::vector<Finding> examineMachine();

} // namespace ct
