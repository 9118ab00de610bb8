#include "passes/transforms/settings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>

namespace ct {

using namespace llvm;

const Entry &entryOf(const Choice &choice) {
  return *findEntry(choice.entry);
}

StringRef valueOf(const Recipe &choices, StringRef entry) {
  for (const Choice &choice : choices)
    if (choice.entry == entry)
      return choice.value;
  return "";
}

unsigned numberOf(const Recipe &choices, StringRef entry) {
  unsigned number = 0;
  return to_integer(valueOf(choices, entry), number) ? number : 0;
}

Settings settingsOf(const Recipe &choices, Effect::Means means) {
  Settings settings;
  for (const Choice &choice : choices)
    if (entryOf(choice).effect.means == means)
      settings.merge(settingsOf(choice));
  return settings;
}

ScopedOptions::~ScopedOptions() {
  for (cl::Option *option : changed)
    option->reset();
}

Error ScopedOptions::set(const Settings &options) {
  for (const auto &[name, value] : options) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (!option)
      return createStringError("this LLVM has no option -" + name);
    if (option->getNumOccurrences() > 0)
      continue;
    changed.push_back(option);
    if (option->addOccurrence(0, name, value))
      return createStringError("this LLVM does not accept -" + name + "=" + value);
  }
  return Error::success();
}

} // namespace ct
