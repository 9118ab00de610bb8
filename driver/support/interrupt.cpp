#include "driver/support/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace ct {
namespace {
std::atomic<bool> flag;
}

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { flag = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    sigaction(signal, &action, nullptr);
}

bool interrupted() {
  return flag;
}

} // namespace ct
