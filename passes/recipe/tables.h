#pragma once

#include "passes/recipe/catalogue.h"

/// The parts of the catalogue. docs/catalogue.md says how to add an entry.
namespace ct::tables {

using Values = std::vector<llvm::StringRef>;

std::vector<Entry> unitSettings();
std::vector<Entry> functionSettings();
std::vector<Entry> pollySettings();
std::vector<Entry> loopSettings();
std::vector<Entry> passes();

} // namespace ct::tables
