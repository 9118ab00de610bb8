#pragma once

#include "driver/evaluate/compile_job.h"
#include "driver/merge/module_compile.h"

namespace ct {

/// The thin links that all merged candidates share. They are made when the first is built.
class MergedModules {
public:
  MergedModules(const ProfiledProgram &program, Path scratch)
      : program(program), scratch(std::move(scratch)) {}

  /// Errors are not the merging's fault; that is in `failure`.
  llvm::Error prepare(Deadline deadline);
  bool isReady() const { return !links.empty(); }
  const std::string &failure() const { return problem; }

  /// None until it is ready. Those of one group come in the order of its link's modules.
  std::vector<CompileJob> jobsOf(const Candidate &candidate) const;
  const ThinLink &linkOf(GroupId group) const { return links[group]; }
  ModuleCompile compileOf(const CompileJob &job) const;
  /// Of its unit's compile.
  double shareOf(const CompileJob &job) const;

private:
  Path bitcodeOf(HotUnitId hot) const { return scratch / ("member-" + numberOf(hot) + ".o"); }
  llvm::Error preLink(Deadline deadline);
  llvm::Expected<ThinLink> link(GroupId group, Deadline deadline) const;

  const ProfiledProgram &program;
  Path scratch;
  IdVector<GroupId, ThinLink> links;
  std::string problem;
};

} // namespace ct
