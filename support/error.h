#pragma once

#include "support/format.h"

#include <llvm/Support/Error.h>

namespace ct {

/// An error for the user: lower case, naming what is at fault and how to go on.
template <typename... Values>
llvm::Error fail(std::format_string<Values...> format, Values &&...values) {
  return llvm::createStringError(formatText(format, std::forward<Values>(values)...));
}

} // namespace ct

/// Returns an llvm::Error from the enclosing function.
#define CT_CHECK(expression)                                                                       \
  do {                                                                                             \
    if (llvm::Error checkedError = (expression))                                                   \
      return checkedError;                                                                         \
  } while (false)

/// Declares `name` as the value of an llvm::Expected, or returns its error.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define CT_TRY(name, expression)                                                                   \
  auto name##OrError = (expression);                                                               \
  if (!name##OrError)                                                                              \
    return name##OrError.takeError();                                                              \
  auto &name = *name##OrError
// NOLINTEND(bugprone-macro-parentheses)
