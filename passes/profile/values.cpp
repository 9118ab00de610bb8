#include "passes/profile/values.h"

#include "runtime/abi.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/Path.h>

#include <ranges>

namespace ct {
namespace {

using namespace llvm;

constexpr size_t countersPerSite = 2 * runtime::valueSlots;

/// Null unless the call is to memcpy, memcmp or their like.
Value *lengthOf(const CallBase &call) {
  if (const auto *intrinsic = dyn_cast<MemIntrinsic>(&call))
    return intrinsic->getLength();
  const StringRef name = call.getCalledOperand()->getName();
  return (name == "memcmp" || name == "bcmp") && call.arg_size() == 3 &&
                 call.getArgOperand(2)->getType()->isIntegerTy()
             ? call.getArgOperand(2)
             : nullptr;
}

/// The name whose hash ThinLTO knows the function by, once the unit's folder is left out.
std::string globalNameOf(const Function &function) {
  return GlobalValue::getGlobalIdentifier(
      function.getName(), function.getLinkage(),
      sys::path::filename(function.getParent()->getSourceFileName()));
}

void label(Function &function) {
  const Align labelSize(sizeof(runtime::FunctionLabel));
  if (function.hasPrefixData() || function.getAlign().valueOrOne() > labelSize)
    return;
  const uint64_t words[] = {runtime::FunctionLabel().mark, MD5Hash(globalNameOf(function))};
  function.setPrefixData(ConstantDataArray::get(function.getContext(), words));
  function.setAlignment(Align(2 * labelSize.value()));
}

void countAt(CallBase &site, GlobalVariable *counters, uint64_t first) {
  IRBuilder<> builder(&site);
  Value *slots = builder.CreateConstInBoundsGEP1_64(
      builder.getInt64Ty(), builder.CreateLoad(builder.getPtrTy(), counters), first);
  Value *length = lengthOf(site);
  Value *value =
      length ? builder.CreateZExtOrTrunc(length, builder.getInt64Ty()) : site.getCalledOperand();
  builder
      .CreateCall(site.getModule()->getOrInsertFunction(
                      length ? "clang_tune_count_value" : "clang_tune_count_callee",
                      builder.getVoidTy(), slots->getType(), value->getType()),
                  {slots, value})
      ->setDoesNotThrow();
}

} // namespace

std::vector<CallBase *> valueSites(Function &function) {
  std::vector<CallBase *> sites;
  // The loader runs a resolver before calls to the runtime can work.
  if (none_of(function.users(), IsaPred<GlobalIFunc>))
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && (call->isIndirectCall() || (lengthOf(*call) && !isa<Constant>(lengthOf(*call)))))
        sites.push_back(call);
  return sites;
}

size_t valueCounterCount(ArrayRef<CounterLayout> layouts) {
  size_t sites = 0;
  for (const CounterLayout &layout : layouts)
    sites += valueSites(*layout.function).size();
  return sites * countersPerSite;
}

void countValues(ArrayRef<CounterLayout> layouts, GlobalVariable *counters, uint64_t first) {
  for (const CounterLayout &layout : layouts) {
    label(*layout.function);
    for (CallBase *site : valueSites(*layout.function))
      countAt(*site, counters, std::exchange(first, first + countersPerSite));
  }
}

Values commonValues(ArrayRef<CounterLayout> layouts, const Flows &flows,
                    ArrayRef<uint64_t> counters) {
  constexpr double leastShare = 0.05;
  constexpr uint64_t leastCount = 100, mostValues = 3;
  Values values;
  for (const CounterLayout &layout : layouts)
    for (const auto &[index, site] : enumerate(valueSites(*layout.function))) {
      std::multimap<uint64_t, uint64_t, std::greater<>> byCount;
      for (size_t slot = 0; slot < runtime::valueSlots; ++slot)
        byCount.emplace(counters[2 * slot + 1], counters[2 * slot]);
      counters = counters.drop_front(countersPerSite);
      const auto flow = flows.find(layout.function);
      for (const auto &[count, value] : byCount | std::views::take(mostValues))
        if (flow != flows.end() && count >= leastCount &&
            count >= leastShare * flow->second.runs(site->getParent()))
          append_values(values[layout.function->getName().str()], index, value, count);
    }
  return values;
}

void annotateWithValues(Module &module, const Flows &flows, const Values &values, double scale) {
  constexpr double maxCount = 0x1p52; // LLVM takes percentages of it.
  for (Function &function : module) {
    if (function.hasLocalLinkage() && function.hasAddressTaken())
      createPGOFuncNameMetadata(function, globalNameOf(function));
    const auto flow = flows.find(&function);
    const auto triples = values.find(function.getName().str());
    if (flow == flows.end() || triples == values.end())
      continue;
    for (const auto &[index, site] : enumerate(valueSites(function))) {
      const double runs = std::max(1.0, flow->second.runs(site->getParent()));
      const double total = std::min(maxCount, runs * (site->isIndirectCall() ? scale : 1));
      std::vector<InstrProfValueData> seen;
      double left = runs;
      for (ArrayRef<uint64_t> rest = triples->second; rest.size() >= 3; rest = rest.drop_front(3))
        if (const double count = std::min<double>(rest[2], left); rest[0] == index) {
          seen.push_back({rest[1], static_cast<uint64_t>(total * count / runs)});
          left -= count;
        }
      annotateValueSite(module, *site, seen, static_cast<uint64_t>(total) + seen.size(),
                        site->isIndirectCall() ? IPVK_IndirectCallTarget : IPVK_MemOPSize,
                        seen.size());
    }
  }
}

} // namespace ct
