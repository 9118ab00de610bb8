#pragma once

#include "kb/base.h"

namespace ct {

/// Takes each program out of the base in turn. Tells, as Markdown, what it gains from the best
/// recipes of its cluster's programs, and from those of as many programs picked at random.
std::string leaveOneOut(const KnowledgeBase &base);

} // namespace ct
