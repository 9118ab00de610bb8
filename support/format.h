// Lets a format string print LLVM's strings. Without this a StringRef is taken for a range of
// letters.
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

std::string formatArguments(std::string_view format, std::format_args arguments);

/// As std::format, whose code would take seconds to compile in each file that called it.
template <typename... Values>
std::string formatText(std::format_string<Values...> format, Values &&...values) {
  return formatArguments(format.get(), std::make_format_args(values...));
}

/// 0.125 gives `12.5%` with one decimal.
inline std::string percent(double share, int decimals = 0) {
  return formatText("{:.{}f}%", 100 * share, decimals);
}

} // namespace ct
