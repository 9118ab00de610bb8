// LLVM optimises for size, and hardly inlines, wherever an estimated count is at or below the
// summary's cold threshold. One workload says little about what is rare in general, so the
// threshold is made zero and every estimate is kept above it: weights are smoothed, counts are
// magnified so that rare paths do not round to zero, and each function keeps some calls in reserve.

#include "passes/ir/annotate.h"

#include "passes/ir/calls.h"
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
/// Inlining takes a call site's count from the callee, whose own body would be cold at zero.
constexpr double reserve = 1.0 / 16;
/// The defaults of `-profile-summary-cutoff-hot` and of the working set size above which LLVM
/// optimises everything but the hottest code for size.
constexpr uint32_t hotCutoff = 990000;
constexpr uint64_t largeWorkingSet = 12500;
/// Smoothing halves the estimated count of a loop that is entered once. Without slack, the very
/// block that sets the hot threshold would fall below it.
constexpr uint64_t hotSlack = 4;

/// A decision that never ran keeps the compiler's own guess.
void setWeights(llvm::Instruction &decision, llvm::ArrayRef<double> ways) {
  const double most = *llvm::max_element(ways);
  if (most == 0)
    return;
  llvm::SmallVector<uint32_t> weights;
  for (const double count : ways)
    weights.push_back(static_cast<uint32_t>(count * std::min(1.0, maxWeight / most)) + 1);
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

/// Adds what the inliner will believe of each of the function's call sites to its callee.
void claimCalls(llvm::Function &function, llvm::DenseMap<llvm::Function *, double> &claimed) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo probabilities(function, loops);
  const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
  for (const llvm::BasicBlock &block : function) {
    const double count = frequencies.getBlockProfileCount(&block).value_or(0);
    for (const llvm::Instruction &instruction : block)
      if (llvm::Function *callee = directCallee(instruction))
        claimed[callee] += count;
  }
}

void setEntryCounts(llvm::Module &module, const Flows &flows, double magnification) {
  llvm::DenseMap<llvm::Function *, double> claimed;
  const std::vector<CallGraphEntry> order = calleesFirst(module);
  for (const auto &[function, isRecursive] : llvm::reverse(order)) {
    const auto flow = flows.find(function);
    if (flow == flows.end())
      continue;
    const double measured = flow->second.runs(&function->getEntryBlock()) * magnification;
    const double calls = std::max(measured, claimed.lookup(function)) * (1 + reserve);
    function->setEntryCount(static_cast<uint64_t>(std::clamp(calls, 1.0, maxTotalCount)));
    claimCalls(*function, claimed);
  }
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

  for (llvm::Function &function : module)
    if (const auto flow = flows->find(&function); flow != flows->end())
      setWeights(function, flow->second);
  const double magnification = magnificationFor(counts);
  setEntryCounts(module, *flows, magnification);
  setSummary(module, *flows, magnification);
  return llvm::Error::success();
}

} // namespace ct
