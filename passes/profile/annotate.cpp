// LLVM hardly inlines wherever an estimated count is at or below the summary's cold threshold. One
// workload says little about what is rare in general, so the threshold is made zero and estimates
// are kept above it: weights are smoothed, and counts are magnified so that rare paths do not round
// to zero.

#include "passes/profile/annotate.h"

#include "passes/ir/layout.h"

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

constexpr double maxMagnification = 0x1p24;
constexpr double maxTotalCount = 0x1p56;
constexpr double maxWeight = 0x1p30;
/// What a way that was never taken counts for.
constexpr double untakenRuns = 1.0 / 256;
/// Inlining takes a call site's count from the callee, whose own body would be cold at zero.
constexpr double reserve = 1.0 / 16;
/// The defaults of `-profile-summary-cutoff-hot` and of the working set size above which LLVM
/// optimises everything but the hottest code for size.
constexpr uint32_t hotCutoff = 990000;
constexpr uint64_t largeWorkingSet = 12500;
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

double magnificationFor(const Counts &counts) {
  double total = 1;
  for (const auto &[name, counters] : counts)
    for (const uint64_t count : counters)
      total += count;
  return std::min(maxMagnification, maxTotalCount / total);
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

void setSummary(llvm::Module &module, const Flows &flows, double magnification) {
  llvm::InstrProfSummaryBuilder builder(llvm::ProfileSummaryBuilder::DefaultCutoffs.vec());
  for (const auto &[function, flow] : flows) {
    llvm::InstrProfRecord record;
    for (const llvm::BasicBlock &block : *function)
      record.Counts.push_back(static_cast<uint64_t>(flow.runs(&block) * magnification));
    builder.addRecord(record);
  }
  const std::unique_ptr<llvm::ProfileSummary> measured = builder.getSummary();

  llvm::SummaryEntryVector entries;
  for (const llvm::ProfileSummaryEntry &entry : measured->getDetailedSummary())
    entries.emplace_back(entry.Cutoff, entry.Cutoff > hotCutoff ? 0 : entry.MinCount / hotSlack,
                         std::min(entry.NumCounts, largeWorkingSet));
  llvm::ProfileSummary summary(llvm::ProfileSummary::PSK_Instr, entries, measured->getTotalCount(),
                               measured->getMaxCount(), measured->getMaxInternalCount(),
                               measured->getMaxFunctionCount(), measured->getNumCounts(),
                               measured->getNumFunctions());
  module.setProfileSummary(summary.getMD(module.getContext()), llvm::ProfileSummary::PSK_Instr);
}

} // namespace

llvm::Error annotateWithCounts(llvm::Module &module, const Counts &counts) {
  if (module.getProfileSummary(/*IsCS=*/false) || module.getProfileSummary(/*IsCS=*/true) ||
      llvm::any_of(module, [](const llvm::Function &function) {
        return function.hasFnAttribute("use-sample-profile");
      }))
    return llvm::Error::success();

  llvm::Expected<Flows> flows = flowsOf(module, counts);
  if (!flows || flows->empty())
    return flows.takeError();

  const double magnification = magnificationFor(counts);
  for (llvm::Function &function : module)
    if (const auto flow = flows->find(&function); flow != flows->end()) {
      setWeights(function, flow->second);
      setEntryCount(function, flow->second, magnification);
    }
  setSummary(module, *flows, magnification);
  return llvm::Error::success();
}

} // namespace ct
