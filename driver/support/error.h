#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>

namespace ct {

/// An error for the user: lower case, naming what is at fault and how to go on.
template <typename... Values>
llvm::Error fail(const char *format, Values &&...values) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Values>(values)...).str());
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
