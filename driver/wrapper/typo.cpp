#include "driver/wrapper/typo.h"

#include "driver/project/command_names.h"
#include "support/terminal.h"

#include <llvm/ADT/StringExtras.h>

#include <unistd.h>

namespace ct {

std::string mistypedCommand(const Arguments &words) {
  if (words.empty() || !llvm::all_of(words.front(), llvm::isAlpha) ||
      access(words.front().c_str(), F_OK) == 0)
    return "";
  const llvm::StringRef word = words.front();
  const std::string name =
      nearestName(word, Arguments(std::begin(commandNames), std::end(commandNames)));
  return word.edit_distance_insensitive(name) <= std::min<size_t>(2, word.size() / 2) ? name : "";
}

} // namespace ct
