#pragma once

#include "driver/evaluate/candidate.h"

namespace ct {

/// The moves that change the whole program, and that gain on most.
std::vector<Candidate> openingsFor(const HotCode &code);

/// What those leave to gain shows best on top of them.
std::vector<Candidate> sweepsFor(const HotCode &code);

/// A recipe from the base knows nothing of this program's calls and memory, and would lose to a
/// leader that does. So it is added to the leader, in place of any other way to arrange the loops.
Candidate onTopOf(Candidate leader, const Candidate &candidate);

} // namespace ct
