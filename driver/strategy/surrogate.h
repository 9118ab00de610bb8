#pragma once

#include "driver/search/contest.h"
#include "model/gaussian_process.h"

namespace ct {

/// Plans, each with the features of its code.
struct Sketched {
  std::vector<Plan> plans;
  std::vector<CodeFeatures> code;
};

/// What `auto` believes of gains: the estimate of cycles, corrected by a Gaussian process over the
/// plans' choices and their code. The first of `timed` is the baseline; `noise` is the variance of
/// each of their `gains`.
GaussianProcess::Prediction predictGains(const HotCode &code, const Sketched &timed,
                                         const Eigen::VectorXd &gains, const Eigen::VectorXd &noise,
                                         const Sketched &unseen);

/// The same, with the gains that the race has measured.
GaussianProcess::Prediction predictGains(const Contest &contest, const HotCode &code,
                                         const Sketched &timed, const Sketched &unseen);

/// Sketches the pool, and orders it by the improvement on the leader that is to be expected. Plans
/// that could not be sketched by the deadline are left out.
llvm::Expected<std::vector<Plan>> rankByPromise(Contest &contest, const HotCode &code,
                                                const std::vector<Plan> &pool, double deadline);

} // namespace ct
