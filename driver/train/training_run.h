#pragma once

#include "driver/evaluate/prepare.h"
#include "driver/train/train.h"

namespace ct {

/// The training stage of Xavier and da Silva for one program, which must end at `deadline` unless
/// too few candidates have run by then. Returns its sequences, confirmed on fresh pairs.
llvm::Expected<std::vector<Sequence>> findSequences(LocalEvaluator &evaluator,
                                                    const TrainOptions &options, uint64_t seed,
                                                    Deadline deadline, Progress &progress);

/// The program's speedup with each recipe, from a few fresh pairs, by `keyOf`. Those that the
/// deadline leaves no time for are left out.
llvm::Expected<std::map<std::string, double>>
measureReactions(LocalEvaluator &evaluator, const std::vector<Recipe> &recipes, Deadline deadline);

} // namespace ct
