// A generic heapsort that orders a table by one column after another: comparisons through a
// function pointer, swaps of a run-time size and an unpredictable choice of child.
#include "corpus.h"

enum { Employees = 3000, Rounds = 30 };

typedef struct {
  char name[12];
  int32_t department;
  double salary;
} Employee;

typedef bool Before(const void *, const void *);

static Employee staff[Employees];

static bool byName(const void *a, const void *b) {
  return strcmp(((const Employee *)a)->name, ((const Employee *)b)->name) < 0;
}

static bool bySalary(const void *a, const void *b) {
  return ((const Employee *)a)->salary > ((const Employee *)b)->salary;
}

static bool byDepartment(const void *a, const void *b) {
  const Employee *x = a, *y = b;
  return x->department != y->department ? x->department < y->department : bySalary(a, b);
}

static void exchange(char *a, char *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    const char kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

static void sink(char *items, size_t size, size_t count, size_t parent, Before *before) {
  for (size_t child = 2 * parent + 1; child < count; parent = child, child = 2 * child + 1) {
    if (child + 1 < count && before(items + child * size, items + (child + 1) * size))
      child++;
    if (!before(items + parent * size, items + child * size))
      return;
    exchange(items + parent * size, items + child * size, size);
  }
}

KERNEL void sort(void *base, size_t size, size_t count, Before *before) {
  char *items = base;
  for (size_t parent = count / 2; parent > 0; parent--)
    sink(items, size, count, parent - 1, before);
  for (size_t left = count; left > 1; left--) {
    exchange(items, items + (left - 1) * size, size);
    sink(items, size, left - 1, 0, before);
  }
}

/// Exact, so it does not depend on the order.
static double fingerprint(void) {
  double total = 0;
  for (int i = 0; i < Employees; i++)
    total += staff[i].salary * (staff[i].department + staff[i].name[0]);
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  static Before *const orders[] = {byName, bySalary, byDepartment};
  static volatile size_t recordSize = sizeof(Employee);
  for (int i = 0; i < Employees; i++) {
    for (int letter = 3 + randomBelow(8); letter >= 0; letter--)
      staff[i].name[letter] = (char)('a' + randomBelow(26));
    staff[i].department = randomBelow(40);
    staff[i].salary = 20000 + randomBelow(80000);
  }
  const double original = fingerprint();
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Before *before = orders[round % 3];
    sort(staff, recordSize, Employees, before);
    for (int i = 1; i < Employees; i++)
      correct &= !before(&staff[i], &staff[i - 1]);
    mixBytes(&staff[round], sizeof *staff);
  }
  return finish(correct && fingerprint() == original);
}
