#pragma once

#include <chrono>
#include <limits>

namespace ct {

using namespace std::chrono_literals;

using Seconds = std::chrono::duration<double>;

/// A moment on a clock that never steps back: the machine's, or that of a simulation.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

/// The moment by which some work must end.
using Deadline = Instant;

inline constexpr Seconds forever{std::numeric_limits<double>::infinity()};
inline constexpr Deadline never{forever};

inline Instant currentTime() {
  return std::chrono::steady_clock::now();
}

/// Negative once it has passed.
inline Seconds timeUntil(Deadline deadline) {
  return deadline - currentTime();
}

} // namespace ct
