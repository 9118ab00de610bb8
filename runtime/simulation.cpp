// Stands in for a PMU: caches, TLBs and a branch predictor like those of a desktop CPU. They are
// the same on every machine, so that programs measured on different ones can be compared.
//
// It samples twice. Of the caches' sets only one in eight is simulated. And after a start that is
// followed in full, only one stretch of a thread's events in eight is, each long enough to warm the
// first two levels again. What is seen counts as many times more.
//
// Threads share the tables without locks. A lost update changes a count a little; every index is
// masked, so nothing worse can happen.

#include "runtime/simulation.h"

#include "runtime/abi.h"

#include <cstddef>

namespace ct::runtime {
namespace {

constexpr uint64_t sampling = 8, lineBytes = 64, pageBytes = 4096;

uint64_t ownCounts[SimulatedCount];

[[gnu::tls_model("initial-exec")]] thread_local uint64_t events;

/// How many events the next one stands for; 0 if it is to be skipped.
[[gnu::always_inline]] inline uint64_t weightOfNext() {
  constexpr uint64_t stretch = 1 << 18;
  const uint64_t stretches = ++events / stretch;
  if (stretches < sampling)
    return 1;
  return stretches % sampling == sampling / 2 ? sampling : 0;
}

/// Of `Blocks` lines or pages in all, with least-recently-used replacement.
template <size_t Blocks, size_t Ways>
class Cache {
public:
  bool misses(uint64_t block) {
    uint32_t *set = tags[block / sampling % sets];
    const auto tag = static_cast<uint32_t>(block / sampling / sets) + 1;
    if (set[0] == tag)
      return false;
    uint32_t carried = tag;
    for (size_t way = 0; way < Ways; ++way) {
      const uint32_t held = set[way];
      set[way] = carried;
      if (held == tag)
        return false;
      carried = held;
    }
    return true;
  }

private:
  static constexpr size_t sets = Blocks / Ways / sampling;
  uint32_t tags[sets][Ways];
};

Cache<(32 << 10) / lineBytes, 8> dataCache, codeCache;
Cache<(1 << 20) / lineBytes, 8> secondLevel;
Cache<(16 << 20) / lineBytes, 16> thirdLevel;
Cache<2048, 8> dataTlb;
Cache<128, 8> codeTlb;

/// Not 0: aligned arrays all start there.
bool isSampled(uint64_t block) {
  return block % sampling == 5;
}

template <typename FirstLevel, typename Tlb>
[[gnu::always_inline]] inline void access(uint64_t address, FirstLevel &firstLevel, size_t misses,
                                          Tlb &tlb, size_t tlbMisses, uint64_t weight) {
  if (const uint64_t page = address / pageBytes; isSampled(page) && tlb.misses(page))
    simulatedCounts[tlbMisses] += sampling * weight;
  const uint64_t line = address / lineBytes;
  if (!isSampled(line) || !firstLevel.misses(line))
    return;
  simulatedCounts[misses] += sampling * weight;
  if (!secondLevel.misses(line))
    return;
  simulatedCounts[misses + 1] += sampling * weight;
  if (thirdLevel.misses(line))
    simulatedCounts[misses + 2] += sampling * weight;
}

[[gnu::always_inline]] inline void accessData(uint64_t address, Simulated misses) {
  if (const uint64_t weight = weightOfNext())
    access(address, dataCache, misses, dataTlb, DataTlbMisses, weight);
}

constexpr int historyBits = 16, tableBits = 16;
uint8_t confidences[1 << tableBits]; ///< 0 to 3; from 2 on, the guess is "taken".
uint16_t targets[1 << tableBits];
[[gnu::tls_model("initial-exec")]] thread_local uint64_t history;

/// The entry for a branch after the outcomes that led to it, as in McFarling's gshare. Code is
/// fetched at branches only, which is where it leaves a straight line.
[[gnu::always_inline]] inline size_t arriveAt(const void *code, uint64_t weight) {
  const auto site = reinterpret_cast<uint64_t>(code);
  access(site, codeCache, FetchMisses, codeTlb, FetchTlbMisses, weight);
  return (site << historyBits | history % (1 << historyBits)) * 0x9e3779b97f4a7c15U >>
         (64 - tableBits);
}

} // namespace

uint64_t *simulatedCounts = ownCounts;

} // namespace ct::runtime

using namespace ct::runtime;

void clang_tune_read(const void *address) {
  accessData(reinterpret_cast<uint64_t>(address), ReadMisses);
}

void clang_tune_write(const void *address) {
  accessData(reinterpret_cast<uint64_t>(address), WriteMisses);
}

void clang_tune_sweep(const void *address, uint64_t bytes, uint64_t writes) {
  for (uint64_t offset = 0; offset < bytes; offset += lineBytes)
    accessData(reinterpret_cast<uint64_t>(address) + offset, writes ? WriteMisses : ReadMisses);
}

void clang_tune_branch(uint64_t taken) {
  const uint64_t weight = weightOfNext();
  if (weight == 0)
    return;
  uint8_t &confidence = confidences[arriveAt(__builtin_return_address(0), weight)];
  history = history << 1 | taken;
  if (confidence == 3 * taken)
    return;
  simulatedCounts[BranchMisses] += weight * ((confidence >> 1 & 1) ^ taken);
  confidence = (confidence + 2 * taken - 1) & 3;
}

void clang_tune_jump(uint64_t target) {
  const uint64_t weight = weightOfNext();
  if (weight == 0)
    return;
  uint16_t &expected = targets[arriveAt(__builtin_return_address(0), weight)];
  const auto hash = static_cast<uint16_t>(target * 0x9e3779b97f4a7c15U >> 48);
  history = history << 3 ^ hash % 32;
  if (expected == hash)
    return;
  simulatedCounts[JumpMisses] += weight;
  expected = hash;
}
