#include "runtime/hardware.h"

#include "runtime/abi.h"
#include "runtime/events.h"
#include "runtime/perf.h"
#include "runtime/pmu.h"

#include <bitset>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <papi.h>
#include <span>
#include <unistd.h>

namespace ct::runtime {
namespace {

constexpr size_t maxEvents = 64;
/// New descriptors get the lowest free numbers, so those opened at start-up are below this.
constexpr int descriptorLimit = 256;
using Descriptors = std::bitset<descriptorLimit>;

struct Event {
  const char *name;
  int descriptor; ///< -1 if PAPI counts it.
};

/// All zero until used, so that it needs no constructor and no destructor.
struct {
  pid_t owner;
  char list[maxHardwareFileBytes / 2]; ///< Cut in place into the events' names.
  char path[PATH_MAX];
  Event events[maxEvents];
  size_t eventCount;
  int papiSet;
  bool papiCounts;
  Descriptors descriptors; ///< Ours and PAPI's.
} state;

Descriptors openPerfEvents() {
  Descriptors found;
  for (int descriptor = 0; descriptor < descriptorLimit; ++descriptor)
    found[descriptor] = fcntl(descriptor, F_GETFD) >= 0 && isPerfEvent(descriptor);
  return found;
}

/// PAPI_NULL where PAPI cannot count, as on a CPU that libpfm4 does not know.
int createPapiSet() {
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
    return PAPI_NULL;
  const int component = PAPI_get_component_index("perf_event");
  const PAPI_component_info_t *info = PAPI_get_component_info(component);
  int set = PAPI_NULL;
  if (!info || info->disabled || PAPI_create_eventset(&set) != PAPI_OK ||
      PAPI_assign_eventset_component(set, component) != PAPI_OK)
    return PAPI_NULL;

  // If these are refused, the events that fit are still counted, in the first thread.
  if (PAPI_multiplex_init() == PAPI_OK)
    PAPI_set_multiplex(set);
  PAPI_option_t option = {};
  option.inherit = {.eventset = set, .inherit = PAPI_INHERIT_ALL};
  PAPI_set_opt(PAPI_INHERIT, &option);
  return set;
}

void addEvent(char *entry) {
  const char *name = strsep(&entry, "=");
  const char *standIn = entry;
  if (state.papiSet != PAPI_NULL && PAPI_add_named_event(state.papiSet, name) == PAPI_OK)
    state.events[state.eventCount++] = {name, -1};
  else if (const int descriptor = standIn ? openPerfEvent(standIn) : -1; descriptor >= 0)
    state.events[state.eventCount++] = {name, descriptor};
}

void startEvents() {
  const Descriptors programs = openPerfEvents();
  state.papiSet = createPapiSet();
  for (char *rest = state.list; rest && state.eventCount < maxEvents;)
    addEvent(strsep(&rest, ","));
  state.papiCounts = state.papiSet != PAPI_NULL && PAPI_start(state.papiSet) == PAPI_OK;

  state.descriptors = openPerfEvents() & ~programs;
  for (int descriptor = 0; descriptor < descriptorLimit; ++descriptor)
    if (state.descriptors[descriptor])
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/// Returns the length of the text.
size_t readEvents(std::span<char> text) {
  long long papiValues[maxEvents] = {};
  const bool papiRead = state.papiCounts && PAPI_stop(state.papiSet, papiValues) == PAPI_OK;
  const long long *nextPapiValue = papiValues;
  size_t length = 0;
  for (const Event &event : std::span(state.events, state.eventCount)) {
    long long count = -1;
    if (event.descriptor >= 0)
      count = readPerfEvent(event.descriptor);
    else if (papiRead)
      count = *nextPapiValue++;
    if (count >= 0)
      length += snprintf(&text[length], text.size() - length, "%s %lld\n", event.name, count);
  }
  return length;
}

void closeEvents() {
  for (const Event &event : std::span(state.events, state.eventCount))
    if (event.descriptor >= 0)
      close(event.descriptor);
  if (state.papiSet != PAPI_NULL) {
    PAPI_cleanup_eventset(state.papiSet);
    PAPI_destroy_eventset(&state.papiSet);
  }
}

void writeReport(std::span<const char> text) {
  const int file = mkostemp(state.path, O_CLOEXEC);
  if (file < 0)
    return;
  if (write(file, text.data(), text.size()) != std::ssize(text))
    unlink(state.path);
  close(file);
}

} // namespace

void startHardwareCounters(const char *prefix) {
  const char *chosen = getenv(eventsVariable);
  if (chosen ? *chosen == '\0' : !hasPmu())
    return;

  snprintf(state.path, sizeof state.path, "%sXXXXXX", prefix);
  snprintf(state.list, sizeof state.list, "%s", chosen ? chosen : defaultEvents);
  state.owner = getpid();
  startEvents();
}

void finishHardwareCounters() {
  // The kernel adds a forked child's counts to its parent's.
  if (state.owner != getpid() || (state.descriptors & ~openPerfEvents()).any())
    return;
  // Half is for the names, which leaves more than each count's 22 characters.
  char text[maxHardwareFileBytes];
  static_assert(sizeof state.list + maxEvents * 22 < sizeof text);
  if (const size_t length = readEvents(text); length > 0)
    writeReport({text, length});
  closeEvents();
}

} // namespace ct::runtime
