#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ct {

/// What stands for text that is not compared.
constexpr llvm::StringLiteral maskedText = "<masked>";

/// The line with single spaces, and with `maskedText` for whatever is plainly a time, a speed, a
/// date or an id: by its unit, its label or its form. A bare number is none of these.
std::string withoutIncidentals(llvm::StringRef line);

} // namespace ct
