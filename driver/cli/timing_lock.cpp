#include "driver/cli/timing_lock.h"

#include "support/installation.h"
#include "support/interrupt.h"
#include "support/terminal.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ct {

llvm::Error takeTimingLock() {
  CT_TRY(state, stateDirectory());
  const Path file = state / "timing.lock";
  const int lock = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  for (bool told = false; lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0; told = true) {
    if (errno != EWOULDBLOCK)
      return fail("cannot lock {}: {}", file.string(), std::strerror(errno));
    if (interrupted())
      return fail("interrupted");
    if (!told)
      notes() << "clang-tune: waiting for another tuning to end\n";
    usleep(100'000);
  }
  return llvm::Error::success();
}

} // namespace ct
