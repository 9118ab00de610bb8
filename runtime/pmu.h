#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ct::runtime {

/// Counts user code only, which is all that an ordinary user may. Returns a descriptor or -1.
inline int openForThisThread(perf_event_attr &attributes) {
  attributes.size = sizeof attributes;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  return static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

/// Whether this process may count instructions. If not, `errno` says why.
inline bool hasPmu() {
  perf_event_attr attributes = {};
  attributes.type = PERF_TYPE_HARDWARE;
  attributes.config = PERF_COUNT_HW_INSTRUCTIONS;
  const int descriptor = openForThisThread(attributes);
  if (descriptor >= 0)
    close(descriptor);
  return descriptor >= 0;
}

} // namespace ct::runtime
