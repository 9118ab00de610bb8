// Files that the build makes from the commands' own descriptions, so that they cannot fall behind.
#pragma once

#include <string>

namespace ct {

std::string manualPage();
std::string bashCompletion();
std::string zshCompletion();

} // namespace ct
