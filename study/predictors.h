#pragma once

#include "study/table.h"

namespace ct {

/// Section 6 of Dubach et al., as Markdown: how well each model predicts the rest of a table from
/// a sample of its rows, over 50 samplings.
std::string comparePredictors(const std::vector<Table> &tables);

} // namespace ct
