// Simulates jobs passing through a workshop: a small application with a priority queue of events,
// a deque at each machine and a virtual call for each step.
#include "corpus.h"

#include <queue>

namespace {

constexpr int Machines = 12, Jobs = 60, Rounds = 200000;

struct Station;

struct Event {
  int64_t time;
  int job;
  Station *station;
  bool operator<(const Event &other) const {
    return time != other.time ? time > other.time : job > other.job;
  }
};

struct Calendar {
  std::priority_queue<Event> events;
  int64_t now = 0;
  void book(int delay, int job, Station *station) { events.push({now + delay, job, station}); }
};

struct Station {
  Station *next = nullptr;
  virtual ~Station() = default;
  virtual void arrive(Calendar &calendar, int job) = 0;
  virtual void complete(Calendar &calendar, int job) { next->arrive(calendar, job); }
};

/// Serves one job at a time, in order of arrival.
struct Machine final : Station {
  std::queue<int> line;
  bool fair = true;
  void arrive(Calendar &calendar, int job) override {
    line.push(job);
    if (line.size() == 1)
      calendar.book(1 + randomBelow(100), job, this);
  }
  void complete(Calendar &calendar, int job) override {
    fair &= line.front() == job;
    line.pop();
    if (!line.empty())
      calendar.book(1 + randomBelow(100), line.front(), this);
    next->arrive(calendar, job);
  }
};

struct Conveyor : Station {
  void arrive(Calendar &calendar, int job) override { calendar.book(150 + job, job, this); }
};

/// Sends a job to the shorter of two lines picked at random.
struct Dispatcher : Station {
  Machine *machines = nullptr;
  void arrive(Calendar &calendar, int job) override {
    Machine &a = machines[randomBelow(Machines)], &b = machines[randomBelow(Machines)];
    (a.line.size() <= b.line.size() ? a : b).arrive(calendar, job);
  }
};

struct Inspector : Station {
  Station *rework = nullptr;
  void arrive(Calendar &calendar, int job) override {
    (randomBelow(5) == 0 ? rework : next)->arrive(calendar, job);
  }
};

} // namespace

/// Returns whether time only moved forwards.
KERNEL bool simulate(Calendar &calendar) {
  bool ordered = true;
  for (int round = 0; round < Rounds; round++) {
    const Event event = calendar.events.top();
    calendar.events.pop();
    ordered &= event.time >= calendar.now;
    calendar.now = event.time;
    event.station->complete(calendar, event.job);
    mix(event.job);
  }
  return ordered;
}

int main(int argc, char **argv) {
  start(argc, argv);
  Machine machines[Machines];
  Conveyor conveyor;
  Dispatcher dispatcher;
  Inspector inspector;
  dispatcher.machines = machines;
  conveyor.next = inspector.rework = &dispatcher;
  inspector.next = &conveyor;
  for (Machine &machine : machines)
    machine.next = &inspector;
  Calendar calendar;
  for (int job = 0; job < Jobs; job++)
    conveyor.arrive(calendar, job);
  bool correct = simulate(calendar);

  // Every job is in exactly one place.
  std::vector<int> places(Jobs);
  for (; !calendar.events.empty(); calendar.events.pop())
    places[calendar.events.top().job] += calendar.events.top().station == &conveyor;
  for (Machine &machine : machines)
    for (correct &= machine.fair; !machine.line.empty(); machine.line.pop())
      places[machine.line.front()]++;
  return finish(correct && places == std::vector<int>(Jobs, 1));
}
