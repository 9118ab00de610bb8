#include "runtime/abi.h"

#include <cstring>

using namespace ct::runtime;

/// A value without a slot wears down the rarest one, so no count is too high.
void clang_tune_count_value(uint64_t *slots, uint64_t value) {
  uint64_t *rarest = slots;
  for (uint64_t *slot = slots; slot < slots + 2 * valueSlots; slot += 2) {
    if (slot[0] == value) {
      ++slot[1];
      return;
    }
    if (slot[1] < rarest[1])
      rarest = slot;
  }
  // Read once, since another thread may be here too.
  const uint64_t count = __atomic_load_n(&rarest[1], __ATOMIC_RELAXED);
  if (count <= 1)
    rarest[0] = value;
  rarest[1] = count <= 1 ? 1 : count - 1;
}

void clang_tune_count_callee(uint64_t *slots, const void *callee) {
  constexpr uintptr_t pageBytes = 4096;
  FunctionLabel label;
  if (reinterpret_cast<uintptr_t>(callee) % pageBytes < sizeof label)
    return;
  std::memcpy(&label, static_cast<const char *>(callee) - sizeof label, sizeof label);
  if (label.mark == FunctionLabel().mark)
    clang_tune_count_value(slots, label.id);
}
