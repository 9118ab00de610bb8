#include "support/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace ct {
namespace {
std::atomic<int> interruptingSignal;
}

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { interruptingSignal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    sigaction(signal, &action, nullptr);
}

bool interrupted() {
  return interruptingSignal != 0;
}

bool interruptedByUser() {
  return interruptingSignal == SIGINT;
}

} // namespace ct
