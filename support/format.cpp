#include "support/format.h"

namespace ct {

std::string formatArguments(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

} // namespace ct
