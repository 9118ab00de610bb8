#pragma once

#include "driver/search/candidate_set.h"
#include "model/gaussian_process.h"

namespace ct {

/// Candidates, each with the features of its code.
struct Estimated {
  std::vector<Candidate> candidates;
  std::vector<CodeFeatures> code;
};

/// What `auto` believes of gains: the estimate of cycles, corrected by a Gaussian process over the
/// candidates' choices and their code. The first of `timed` is the baseline; `noise` is the
/// variance of each of their `gains`.
GaussianProcess::Prediction predictGains(const HotCode &code, const Estimated &timed,
                                         const Eigen::VectorXd &gains, const Eigen::VectorXd &noise,
                                         const Estimated &unseen);

/// The same, with the gains that the race has measured.
GaussianProcess::Prediction predictGains(const CandidateSet &tried, const HotCode &code,
                                         const Estimated &timed, const Estimated &unseen);

/// Estimates the pool, and orders it by the improvement on the leader that is to be expected.
/// Candidates that could not be estimated by the deadline are left out.
llvm::Expected<std::vector<Candidate>> rankByPromise(CandidateSet &tried, const HotCode &code,
                                                     const std::vector<Candidate> &pool,
                                                     Deadline deadline);

} // namespace ct
