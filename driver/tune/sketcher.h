#pragma once

#include "driver/tune/subject.h"
#include "passes/sketch/sketch.h"

namespace ct {

/// Describes the code of plans without making machine code or running it. The front end's bitcode
/// is used again, and each distinct recipe is sketched once.
class Sketcher {
public:
  Sketcher(const Subject &subject, Path scratch) : subject(subject), scratch(std::move(scratch)) {}

  /// In parallel, and in order until the deadline. Nothing for a plan that fails or comes too late.
  llvm::Expected<std::vector<std::optional<CodeFeatures>>> sketch(const std::vector<Plan> &plans,
                                                                  double deadline);

private:
  struct Marked {
    Path bitcode;
    Origins origins;
  };

  llvm::Error mark(const Part &part);
  llvm::Expected<CodeFeatures> describe(const Part &part, const Plan &plan, const Path &file,
                                        double deadline) const;

  const Subject &subject;
  Path scratch;
  std::map<std::pair<bool, size_t>, Marked> marked; ///< By a part's kind and index.
  std::map<Part, std::optional<CodeFeatures>> sketches;
};

} // namespace ct
