// LLVM hardly inlines wherever an estimated count is at or below the summary's cold threshold. One
// workload says little about what is rare in general, so the threshold is made zero and estimates
// are kept above it: weights are smoothed, and counts are magnified so that rare paths do not round
// to zero. They are magnified until the hot threshold is one fixed number, since link-time
// optimisation refuses modules whose summaries differ.

#include "passes/profile/annotate.h"

#include "passes/ir/layout.h"
#include "passes/profile/values.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/ProfileData/ProfileCommon.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>

namespace ct {
namespace {

constexpr uint64_t magnifiedHotCount = uint64_t{1} << 40;
constexpr double maxTotalCount = 0x1p56;
constexpr double maxWeight = 0x1p30;
/// What a way that was never taken counts for.
constexpr double untakenRuns = 1.0 / 256;
/// Inlining takes a call site's count from the callee, whose own body would be cold at zero.
constexpr double reserve = 1.0 / 16;
/// The default of `-profile-summary-cutoff-hot`, in millionths.
constexpr uint32_t hotCutoff = 990000;
/// Without slack, the estimate for the very block that sets the hot threshold could fall below it.
constexpr uint64_t hotSlack = 2;

/// A decision that never ran keeps the compiler's own guess.
void setWeights(llvm::Instruction &decision, llvm::ArrayRef<double> ways) {
  const double most = *llvm::max_element(ways);
  if (most == 0)
    return;
  llvm::SmallVector<uint32_t> weights;
  for (const double count : ways)
    weights.push_back(static_cast<uint32_t>(count * std::min(1 / untakenRuns, maxWeight / most)) +
                      1);
  llvm::setBranchWeights(decision, weights, /*IsExpected=*/false);
}

void setWeights(llvm::Function &function, const Flow &flow) {
  // Lowered later, `__builtin_expect` would overwrite what was measured.
  llvm::FunctionAnalysisManager unused;
  llvm::LowerExpectIntrinsicPass().run(function, unused);

  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : block)
      if (llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::IndirectBrInst, llvm::SelectInst>(
              instruction))
        if (const auto ways = flow.ways(&instruction); ways.size() > 1)
          setWeights(instruction, ways);
}

/// LLVM works a block's count out from the weights, as if every call returned. A loop that is left
/// only by `longjmp` or an exception then seems to run for ever, and all its calls to be hot. So
/// the entry count is the one with which the blocks' counts add up to what was measured.
void setEntryCount(llvm::Function &function, const Flow &flow, double magnification) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo probabilities(function, loops);
  const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
  double measured = 0, perCall = 0;
  for (const llvm::BasicBlock &block : function) {
    measured += flow.runs(&block);
    perCall += static_cast<double>(frequencies.getBlockFreq(&block).getFrequency()) /
               frequencies.getEntryFreq().getFrequency();
  }
  const double calls = measured / perCall * magnification * (1 + reserve);
  function.setEntryCount(static_cast<uint64_t>(std::clamp(calls, 1.0, maxTotalCount)));
}

void setSummary(llvm::Module &module) {
  llvm::SummaryEntryVector entries;
  for (const uint32_t cutoff : llvm::ProfileSummaryBuilder::DefaultCutoffs)
    entries.emplace_back(cutoff, cutoff > hotCutoff ? 0 : magnifiedHotCount / hotSlack, 1);
  constexpr uint64_t most = magnifiedHotCount;
  llvm::ProfileSummary summary(llvm::ProfileSummary::PSK_Instr, entries, most, most, most, most, 1,
                               1);
  // Another unit of the link may have the user's profile, and that must not fail the link.
  module.setModuleFlag(llvm::Module::Override, "ProfileSummary",
                       summary.getMD(module.getContext()));
}

} // namespace

uint64_t hotCountOf(llvm::ArrayRef<const Counts *> units) {
  std::vector<uint64_t> counts;
  for (const Counts *unit : units)
    for (const auto &[name, counters] : *unit)
      counts.append_range(counters);
  std::ranges::sort(counts, std::greater());
  double left =
      std::ranges::fold_left(counts, 0.0, std::plus()) * hotCutoff / llvm::ProfileSummary::Scale;
  for (const uint64_t count : counts)
    if (left -= count; left <= 0)
      return std::max<uint64_t>(count, 1);
  return 1;
}

llvm::Error annotateWithProfile(llvm::Module &module, const BoundRecipe &bound) {
  if (module.getProfileSummary(/*IsCS=*/false) || module.getProfileSummary(/*IsCS=*/true) ||
      llvm::any_of(module, [](const llvm::Function &function) {
        return function.hasFnAttribute("use-sample-profile");
      }))
    return llvm::Error::success();

  llvm::Expected<Flows> flows = flowsOf(module, bound.counts);
  if (!flows || flows->empty())
    return flows.takeError();

  const double magnification = static_cast<double>(magnifiedHotCount) /
                               (bound.hotCount ? bound.hotCount : hotCountOf(&bound.counts));
  annotateWithValues(module, *flows, bound.values, magnification);
  for (llvm::Function &function : module)
    if (const auto flow = flows->find(&function); flow != flows->end()) {
      setWeights(function, flow->second);
      setEntryCount(function, flow->second, magnification);
    }
  setSummary(module);
  return llvm::Error::success();
}

} // namespace ct
