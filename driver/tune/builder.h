#pragma once

#include "driver/replay/link.h"
#include "driver/tune/subject.h"

#include <variant>

namespace ct {

/// Compiles and links plans in a private folder, through the same plugin call as the wrapper.
/// Each distinct recipe is compiled once, and each distinct set of objects linked once.
class Builder {
public:
  enum Mode {
    Trial,  ///< Units that are slow to parse start from their bitcode.
    Source, ///< As the user's build will.
    OldCpu, ///< Likewise, but with every CPU check answering no.
  };
  Builder(const Subject &subject, Path scratch, Mode mode)
      : subject(subject), scratch(std::move(scratch)), mode(mode) {}

  using Result = std::variant<Substitutions, Refusal>;
  /// Errors are not the plan's fault: an interrupt, or a source that changed.
  llvm::Expected<std::vector<Result>> build(const std::vector<Plan> &plans, double deadline);

  /// Of one core, for all of the plan's objects. The empty plan stands for a change to one unit.
  double compileSeconds(const Plan &plan) const;
  /// Spares the next build the compiles of the plan's merged units.
  void keepMergedObjects(const Plan &plan) const;

private:
  struct Product {
    Path file;
    std::string hash;
    std::string failure;
    double seconds = 0;
  };

  llvm::Error compile(const Part &part, const Plan &plan, double deadline, Product &product) const;
  llvm::Error compileAll(const std::vector<Plan> &plans, double deadline);
  std::pair<std::string, LinkChanges> changesFor(size_t image, const Plan &plan) const;
  llvm::Error linkAll(const std::vector<Plan> &plans, double deadline);
  Result resultOf(const Plan &plan) const;
  Path newName();

  const Subject &subject;
  Path scratch;
  Mode mode;
  std::map<Part, Product> objects;
  std::map<std::string, Product> images; ///< By the image and the hashes of its changed objects.
  size_t files = 0;
};

} // namespace ct
