#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <vector>

namespace ct {

/// Where a function stands in the source.
struct SourceLines {
  std::string file;
  unsigned line = 0;
  std::vector<unsigned> loops; ///< In the order of `sourceLoops`.
};

/// By symbol, from the front end's bitcode with line tables.
llvm::Expected<std::map<std::string, SourceLines>> readSourceLines(const std::string &bitcodePath);

} // namespace ct
