// The stages before the search: find the build behind a workload, then profile it.
#pragma once

#include "driver/measure/budget.h"
#include "driver/profile/baseline.h"
#include "driver/profile/discovery.h"
#include "driver/profile/merge_groups.h"
#include "driver/sandbox/scratch.h"
#include "support/progress.h"

namespace ct {

/// What the user asked us to tune.
struct Target {
  std::vector<Workload> workloads;
  Path program; ///< Empty: all that the workloads run.
  SourceFilter filter;
};

/// Workloads that have run once, and the recorded build behind what they loaded.
struct DiscoveredProgram {
  Scratch scratch;
  std::unique_ptr<Runner> runner;
  Project project;
  Seconds runSeconds;
  Seconds extraSeconds; ///< These two are as in Runner::Discovery.
  Path largestCopy;
};

llvm::Expected<DiscoveredProgram> discoverProgram(const Target &target, const RecordStore &records,
                                                  const Budget &budget, Progress &progress);

/// Enough for some candidates, by the times of the user's build and of the run.
Seconds budgetThatFits(const DiscoveredProgram &found);
llvm::Error budgetRanOut(const DiscoveredProgram &found, const Budget &budget);

/// The user's program, with its hot code and a private plain build.
struct ProfiledProgram {
  Project project;
  ProgramProfile profile;
  HotCode code;
  Baseline baseline;
  IdVector<GroupId, MergeGroup> groups;

  const Unit &unitOf(HotUnitId hot) const { return project.units[code.units[hot].unit]; }
  const ParsedUnit &parsedOf(HotUnitId hot) const { return profile.parsed[code.units[hot].unit]; }
  /// Null for a unit that cannot be merged.
  const MergeGroup *groupOf(HotUnitId hot) const;
  const Image &imageOf(const MergeGroup &group) const { return project.images[group.image]; }
};

enum class Purpose {
  Search,
  Update, ///< It needs no features, and keeps the units of the cached winner.
};

llvm::Expected<ProfiledProgram> profileProgram(const DiscoveredProgram &found,
                                               const SourceFilter &filter, const Budget &budget,
                                               Progress &progress,
                                               Purpose purpose = Purpose::Search);

} // namespace ct
