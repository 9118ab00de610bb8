#pragma once

#include "support/error.h"

#include <llvm/Support/Parallel.h>

#include <atomic>

namespace ct {

/// Calls `job` for each index on all cores, lowest first. Returns the error of the lowest index.
inline llvm::Error runJobs(size_t count, llvm::function_ref<llvm::Error(size_t)> job) {
  std::vector<std::string> failures(count);
  std::atomic<size_t> next = 0;
  llvm::parallelFor(0, std::min(count, llvm::parallel::getThreadCount()), [&](size_t) {
    for (size_t index = next++; index < count; index = next++)
      failures[index] = llvm::toString(job(index));
  });
  std::erase(failures, "");
  return failures.empty() ? llvm::Error::success() : fail("{}", failures.front());
}

} // namespace ct
