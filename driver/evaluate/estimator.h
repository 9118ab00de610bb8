#pragma once

#include "driver/evaluate/compile_job.h"
#include "passes/estimate/estimate.h"

namespace ct {

/// Describes the code of candidates without making machine code or running it. The front end's
/// bitcode is used again, and each distinct recipe is estimated once.
class Estimator {
public:
  Estimator(const ProfiledProgram &program, Path scratch)
      : program(program), scratch(std::move(scratch)) {}

  /// In parallel, and in order until the deadline. Nothing for a candidate that fails or comes too
  /// late.
  llvm::Expected<std::vector<std::optional<CodeFeatures>>>
  estimate(const std::vector<Candidate> &candidates, Deadline deadline);

private:
  struct Marked {
    Path bitcode;
    Origins origins;
  };

  llvm::Error mark(const CompileJob &job);
  llvm::Expected<CodeFeatures> describe(const CompileJob &job, const Path &file,
                                        Deadline deadline) const;

  const ProfiledProgram &program;
  Path scratch;
  std::map<HotUnitId, Marked> marked;
  std::map<CompileJob, std::optional<CodeFeatures>> estimates;
};

} // namespace ct
