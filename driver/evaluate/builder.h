#pragma once

#include "driver/evaluate/merged_modules.h"

#include <variant>

namespace ct {

/// Compiles and links candidates in a private folder, through the same plugin call as the wrapper.
/// Each distinct recipe is compiled once, and each distinct set of objects linked once.
class Builder {
public:
  enum Mode {
    Trial,  ///< Units that are slow to parse start from their bitcode.
    Source, ///< As the user's build will.
    OldCpu, ///< Likewise, but with every CPU check answering no.
  };
  Builder(const ProfiledProgram &program, MergedModules &merged, Path scratch, Mode mode)
      : program(program), merged(merged), scratch(std::move(scratch)), mode(mode) {}

  using Result = std::variant<Substitutions, Refusal>;
  /// Errors are not the candidate's fault: an interrupt, or a source that changed.
  llvm::Expected<std::vector<Result>> build(const std::vector<Candidate> &candidates,
                                            Deadline deadline);

  /// For all of the candidate's objects, on all cores. The empty candidate stands for a change to
  /// one unit.
  Seconds compileSeconds(const Candidate &candidate) const;
  /// Spares the next build the compiles of the candidate's merged units.
  void keepMergedObjects(const Candidate &candidate) const;

private:
  struct Product {
    Path file;
    std::string hash;
    std::string failure;
    Seconds seconds{};
  };

  std::vector<CompileJob> jobsOf(const Candidate &candidate) const;
  Seconds secondsOf(const CompileJob &job) const;
  llvm::Expected<bool> runCompiler(const CompileJob &job, const Path &object,
                                   const Limits &limits) const;
  llvm::Error compile(const CompileJob &job, Deadline deadline, Product &product) const;
  llvm::Error compileAll(const std::vector<Candidate> &candidates, Deadline deadline);
  std::vector<CompileJob> jobsIn(ImageId image, const Candidate &candidate) const;
  std::string keyOf(ImageId image, const Candidate &candidate) const;
  llvm::Expected<Path> link(ImageId image, const Candidate &candidate, const Path &folder,
                            Deadline deadline) const;
  llvm::Error linkAll(const std::vector<Candidate> &candidates, Deadline deadline);
  Result resultOf(const Candidate &candidate) const;
  Path newName();

  const ProfiledProgram &program;
  MergedModules &merged;
  Path scratch;
  Mode mode;
  std::map<CompileJob, Product> objects;
  std::map<std::string, Product> images; ///< By the image and the hashes of its changed objects.
  size_t files = 0;
};

} // namespace ct
