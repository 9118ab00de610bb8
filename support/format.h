// Lets std::format print LLVM's strings. Without this it takes a StringRef for a range of letters.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <format>

// NOLINTBEGIN(bugprone-std-namespace-modification): these are meant to be specialised.
template <std::derived_from<llvm::StringRef> Text>
struct std::formatter<Text> : std::formatter<std::string_view> {};

template <std::derived_from<llvm::StringRef> Text>
inline constexpr std::range_format std::format_kind<Text> = std::range_format::disabled;
// NOLINTEND(bugprone-std-namespace-modification)

namespace ct {

/// 0.125 gives `12.5%` with one decimal.
inline std::string percent(double share, int decimals = 0) {
  return std::format("{:.{}f}%", 100 * share, decimals);
}

} // namespace ct
