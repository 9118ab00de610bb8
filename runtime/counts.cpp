// This library is a guest in the user's program, which may replace `operator new`, read `errno` or
// count its descriptors. So it uses only the C library, prints nothing and fails quietly.

#include "runtime/abi.h"
#include "runtime/hardware.h"
#include "runtime/simulation.h"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace ct::runtime {
namespace {

/// Growing a file past the limit would end the program with SIGXFSZ.
bool mayWrite(uint64_t bytes) {
  rlimit limit = {};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

/// The mapping is shared and never removed, so the counts outlive a fork, a crash or `dlclose`.
uint64_t *mapCounts(const char *path, uint64_t bytes) {
  const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0)
    return nullptr;
  // With its blocks reserved, a full disk cannot turn an increment into SIGBUS.
  void *mapping = posix_fallocate(file, 0, static_cast<off_t>(bytes)) == 0
                      ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  close(file);
  return mapping == MAP_FAILED ? nullptr : static_cast<uint64_t *>(mapping);
}

bool moveToFile(uint64_t *&counters, uint64_t size, const char *path) {
  const uint64_t bytes = size * sizeof(uint64_t);
  uint64_t *shared = mayWrite(bytes) ? mapCounts(path, bytes) : nullptr;
  if (!shared)
    return false;
  for (uint64_t index = 0; index < size; ++index)
    if (counters[index] != 0)
      shared[index] += counters[index];
  counters = shared;
  return true;
}

void registerUnit(uint64_t *&counters, uint64_t size, const char *path) {
  static bool started = false;
  if (!moveToFile(counters, size, path) || started)
    return;
  started = true;
  char file[PATH_MAX];
  const int folderLength = static_cast<int>(strrchr(path, '/') - path);
  snprintf(file, sizeof file, "%.*s/%s", folderLength, path, simulatedFileName);
  moveToFile(simulatedCounts, SimulatedCount, file);
  snprintf(file, sizeof file, "%.*s/%s", folderLength, path, hardwareFilePrefix);
  startHardwareCounters(file);
}

[[gnu::destructor]] void finish() {
  const int programErrno = errno;
  if (mayWrite(maxHardwareFileBytes))
    finishHardwareCounters();
  errno = programErrno;
}

} // namespace
} // namespace ct::runtime

void clang_tune_register_unit(uint64_t **counters, uint64_t size, const char *path) {
  const int programErrno = errno;
  ct::runtime::registerUnit(*counters, size, path);
  errno = programErrno;
}
