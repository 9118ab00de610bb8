#include "support/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace ct {
namespace {
std::atomic<int> received;
}

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { received = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    sigaction(signal, &action, nullptr);
}

bool interrupted() {
  return received != 0;
}

bool interruptedByUser() {
  return received == SIGINT;
}

} // namespace ct
