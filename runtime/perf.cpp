#include "runtime/perf.h"

#include "runtime/pmu.h"

#include <cstdio>
#include <cstring>
#include <perfmon/pfmlib_perf_event.h>
#include <unistd.h>

namespace ct::runtime {

int openPerfEvent(const char *name) {
  perf_event_attr attributes = {};
  pfm_perf_encode_arg_t encoding = {};
  encoding.attr = &attributes;
  encoding.size = sizeof encoding;
  if (pfm_initialize() != PFM_SUCCESS ||
      pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &encoding) != PFM_SUCCESS)
    return -1;
  attributes.inherit = 1;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  return openForThisThread(attributes);
}

long long readPerfEvent(int descriptor) {
  struct {
    uint64_t count, enabled, running;
  } reading = {};
  if (read(descriptor, &reading, sizeof reading) != sizeof reading || reading.running == 0)
    return -1;
  return static_cast<long long>(static_cast<double>(reading.count) * reading.enabled /
                                reading.running);
}

bool isPerfEvent(int descriptor) {
  char path[32];
  char target[32] = {};
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  return readlink(path, target, sizeof target - 1) > 0 &&
         strcmp(target, "anon_inode:[perf_event]") == 0;
}

} // namespace ct::runtime
