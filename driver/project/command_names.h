#pragma once

#include <string_view>

namespace ct {

/// A first argument that is one of these is a command. Anything else is a compiler call.
inline constexpr std::string_view commandNames[] = {
    "tune", "status", "explain", "report", "doctor", "refresh", "clean", "train", "kb", "help"};

} // namespace ct
