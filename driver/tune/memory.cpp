#include "driver/tune/memory.h"

#include "driver/cache/tuning.h"
#include "driver/project/fingerprint.h"
#include "kb/local.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>

#include <cmath>

namespace ct {
namespace {

constexpr const char *ran = "ran";

std::string identityOf(const std::vector<Workload> &workloads) {
  Arguments parts;
  for (const Workload &workload : workloads) {
    llvm::append_range(parts, workload.command);
    llvm::append_values(parts, workload.directory.string(), workload.input.string(),
                        workload.prepare, workload.check, workload.metric, compilerIdentity(),
                        cpuName());
    llvm::append_range(parts, workload.ignore);
    if (workloads.size() > 1)
      parts.push_back(std::to_string(workload.weight));
  }
  return llvm::join(parts, "\n");
}

} // namespace

std::string identityOf(const TuneOptions &options) {
  return identityOf(options.workloads) +
         (options.slurm ? "slurm " + options.slurm->partition + " " + options.slurm->constraint
                        : "");
}

Memory::Memory(History history, const Subject &subject, const TuneOptions &options)
    : history(std::move(history)) {
  std::string identity = identityOf(options);
  for (const HotUnit &hot : subject.code.units)
    identity += hot.profile.digest + subject.project.units[hot.unit].call.flagsDigest();
  context = hashText(identity);
}

llvm::Error Memory::recall(Briefing &briefing) {
  constexpr size_t retried = 4;
  CT_TRY(trials, history.trials(context));
  for (const auto &[rank, trial] : llvm::enumerate(trials))
    if (rank < retried && trial.speedup > 1 &&
        trial.plan.recipes.size() == briefing.code.units.size())
      briefing.earlier.push_back(trial.plan);
    else
      briefing.hopeless.insert(trial.plan);
  return llvm::Error::success();
}

llvm::Error Memory::remember(const Contest &contest) {
  std::vector<History::Trial> trials;
  for (const auto &[plan, result] : contest.results()) {
    const std::optional<Refusal> refusal = contest.refusalOf(plan);
    if (!refusal && !contest.race.has(*contest.buildOf(plan)))
      continue;
    const double speedup = refusal ? 0 : std::exp(contest.race.gain(*contest.buildOf(plan)));
    if (const auto [known, isNew] = saved.try_emplace(plan, speedup);
        isNew || std::abs(known->second - speedup) > 0.005) {
      known->second = speedup;
      trials.push_back({plan, refusal ? nameOf(refusal->kind).str() : ran, speedup});
    }
  }
  return history.save(context, trials);
}

/// A program is named by its file and by a hash of where that lies, which tells nothing to those
/// who get an export.
llvm::Error addToLocalBase(const Subject &subject, const ConfirmedPlan &winner,
                           size_t evaluations) {
  const Recipe recipe = generalise(winner.plan, subject.code);
  if (recipe.empty())
    return llvm::Error::success();
  const Path &image = subject.project.images.front().file;
  const TrainedProgram program{
      llvm::json::fixUTF8(image.filename().string()) + "-" + hashText(image.string()).substr(0, 6),
      subject.profile.features,
      {{recipe, winner.estimate.speedup, winner.estimate.low, winner.estimate.high}},
      static_cast<int64_t>(evaluations),
      subject.cpu,
      LLVM_VERSION_STRING,
      "clang-tune tune"};
  CT_TRY(path, localBasePath());
  return mergeIntoFile(path, {program}).takeError();
}

llvm::Expected<std::string> finishedKey(const Path &image, const std::vector<Workload> &workloads) {
  CT_TRY(fingerprint, fingerprintFile(image));
  return hashText(fingerprint + identityOf(workloads));
}

} // namespace ct
