#pragma once

#include "driver/search/candidate_set.h"

namespace ct {

/// Decides which candidates to try next. `progress` is the share of the search that has passed.
class Strategy {
public:
  virtual ~Strategy() = default;
  /// Work on the machine before a round, which must end by the search's deadline.
  virtual llvm::Error prepare(CandidateSet & /*tried*/, double /*progress*/,
                              Deadline /*deadline*/) {
    return llvm::Error::success();
  }
  /// A candidate, or nothing when it has none for this round. A round without candidates ends the
  /// search.
  virtual std::optional<Candidate> propose(const CandidateSet &tried, double progress) = 0;
  /// Whether a candidate of its own gains in most programs, so that one poor pair should not end
  /// it.
  virtual bool isLikelyToGain(const Candidate & /*candidate*/) const { return false; }
  /// How many of those it begins with.
  virtual size_t likelyCount() const { return 0; }
};

} // namespace ct
