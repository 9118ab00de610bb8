#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ct {

struct MergedCode {
  std::string digest;
  bool hidesVariables =
      false; ///< Some became internal, so that no pointer from outside reaches them.
  /// For each member, the new names of its static functions that another member's name hid.
  std::vector<std::map<std::string, std::string>> renamed;
  /// For each member, the inline functions whose kept copy has other blocks than its own, as when
  /// only one unit knew that a callee cannot throw. Its counts and loop numbers do not fit those.
  std::vector<std::set<std::string>> unlike;
};

/// Joins the front end's bitcode of several units into one module, so that they can be optimised
/// as one. Strong and common definitions that are not in `usedOutside` become internal; with no
/// such set, none do.
llvm::Expected<MergedCode> mergeBitcode(const std::vector<std::string> &members,
                                        const std::optional<std::set<std::string>> &usedOutside,
                                        const std::string &outputPath);

} // namespace ct
