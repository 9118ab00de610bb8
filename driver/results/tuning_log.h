#pragma once

#include "driver/cache/cache.h"
#include "driver/evaluate/compile_job.h"
#include "driver/search/verdict.h"
#include "kb/consult.h"

namespace ct {

struct Datum {
  std::string label;
  double x = 0, y = 0;
};

/// How the last tuning of a project went, for `report`. It holds names from the code and numbers,
/// and nothing of the workload's command, output or environment.
///
/// Stored in the state folder as a document of format 1 with one item.
struct TuningLog {
  std::vector<Datum> units, functions; ///< x: share of the time. Units are named as in the cache.
  std::vector<Figure> figures;         ///< On fresh pairs.
  std::vector<Datum> steps;            ///< x: seconds; y: the leader's speedup.
  std::vector<Datum> predictions;      ///< A candidate's x: predicted, and y: measured speedup.
  std::vector<Datum> cluster,
      others; ///< The knowledge base's programs. Ours is first in the cluster.
  std::map<std::string, Arguments> refused; ///< Recipes, by the name of their refusal.
  std::map<std::string, std::vector<Explanation::Function>> sites; ///< By unit, also plain ones.
};

/// Fills all but `steps`, `sites` and the workloads' figures.
TuningLog logOf(const ProfiledProgram &program, const Cache &cache, const CandidateSet &tried,
                const Verdict &verdict, const Advice &advice);

llvm::Error writeTuningLog(const Cache &cache, const TuningLog &log);
/// Nothing if this user has not tuned with that cache.
llvm::Expected<std::optional<TuningLog>> readTuningLog(const Cache &cache);

} // namespace ct
