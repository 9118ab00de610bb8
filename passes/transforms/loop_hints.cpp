#include "passes/transforms/loop_hints.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/CommandLine.h>

namespace ct {

using namespace llvm;

namespace {

constexpr StringLiteral siteTag = "clang-tune.site";
constexpr StringLiteral widthTag = "clang-tune.chose-width";
constexpr StringLiteral hintedAttribute = "clang-tune-hinted";
constexpr StringLiteral widthHint = "llvm.loop.vectorize.width";

MDNode *property(LLVMContext &context, StringRef name, ArrayRef<Metadata *> values = {}) {
  SmallVector<Metadata *> operands = {MDString::get(context, name)};
  append_range(operands, values);
  return MDNode::get(context, operands);
}

Metadata *number(LLVMContext &context, unsigned bits, uint64_t value) {
  return ConstantAsMetadata::get(ConstantInt::get(Type::getIntNTy(context, bits), value));
}

MDNode *hint(LLVMContext &context, StringRef name, StringRef value) {
  if (value.empty())
    return property(context, name);
  if (unsigned count = 0; !value.getAsInteger(10, count))
    return property(context, name, number(context, 32, count));
  return property(context, name, number(context, 1, value == "true"));
}

void setProperty(Loop &loop, MDNode *added) {
  StringRef name = cast<MDString>(added->getOperand(0))->getString();
  loop.setLoopID(
      makePostTransformationMetadata(added->getContext(), loop.getLoopID(), name, added));
}

class MissedHintFilter : public DiagnosticHandler {
public:
  explicit MissedHintFilter(std::unique_ptr<DiagnosticHandler> next) : next(std::move(next)) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    return isAboutOurHint(info) || next->handleDiagnostics(info);
  }
  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return next->isAnalysisRemarkEnabled(pass);
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return next->isMissedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return next->isPassedOptRemarkEnabled(pass);
  }
  bool isAnyRemarkEnabled() const override { return next->isAnyRemarkEnabled(); }

private:
  static bool isAboutOurHint(const DiagnosticInfo &info) {
    const auto *remark = dyn_cast<DiagnosticInfoIROptimization>(&info);
    return remark && remark->getFunction().hasFnAttribute(hintedAttribute) &&
           (remark->getSeverity() == DS_Warning ||
            remark->getPassName() == OptimizationRemarkAnalysis::AlwaysPrint);
  }

  std::unique_ptr<DiagnosticHandler> next;
};

} // namespace

void tagLoop(Loop &loop, LoopSite site) {
  LLVMContext &context = loop.getHeader()->getContext();
  setProperty(loop, property(context, siteTag,
                             {MDString::get(context, site.function),
                              number(context, 32, static_cast<uint32_t>(site.index)),
                              number(context, 32, site.leastTrips)}));
}

std::optional<LoopSite> siteOf(const Loop &loop) {
  MDNode *tag = findOptionMDForLoop(&loop, siteTag);
  if (!tag)
    return std::nullopt;
  const auto operand = [&](int index) {
    return mdconst::extract<ConstantInt>(tag->getOperand(index))->getZExtValue();
  };
  return LoopSite{cast<MDString>(tag->getOperand(1))->getString(), static_cast<int>(operand(2)),
                  static_cast<unsigned>(operand(3))};
}

bool hasPragma(const Loop &loop) {
  const MDNode *id = loop.getLoopID();
  return id && any_of(drop_begin(id->operands()), [](const MDOperand &operand) {
           const auto *property = dyn_cast<MDTuple>(operand);
           const auto *name = property && property->getNumOperands()
                                  ? dyn_cast<MDString>(property->getOperand(0))
                                  : nullptr;
           return name && name->getString().starts_with("llvm.loop.") &&
                  name->getString() != "llvm.loop.mustprogress";
         });
}

void addHints(Loop &loop, const Settings &hints) {
  Function &function = *loop.getHeader()->getParent();
  for (const auto &[shortName, value] : hints) {
    std::string name = "llvm.loop." + shortName;
    setProperty(loop, hint(function.getContext(), name, value));
    if (name == widthHint)
      setProperty(loop, property(function.getContext(), widthTag));
    function.addFnAttr(hintedAttribute);
  }
}

void removeHint(Loop &loop, StringRef name) {
  std::string fullName = ("llvm.loop." + name).str();
  if (MDNode *id = loop.getLoopID())
    loop.setLoopID(makePostTransformationMetadata(id->getContext(), id, StringRef(fullName), {}));
}

void removeTags(Function &function) {
  // The latches of one loop must go on sharing one node.
  DenseMap<MDNode *, MDNode *> cleaned;
  for (BasicBlock &block : function) {
    MDNode *id = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    if (!id)
      continue;
    SmallVector<StringRef> unwanted;
    if (findOptionMDForLoopID(id, siteTag))
      unwanted.push_back(siteTag);
    if (findOptionMDForLoopID(id, widthTag))
      unwanted.append({widthTag, widthHint});
    if (unwanted.empty())
      continue;
    MDNode *&clean = cleaned[id];
    if (!clean)
      clean = makePostTransformationMetadata(function.getContext(), id, unwanted, {});
    block.getTerminator()->setMetadata(LLVMContext::MD_loop, clean);
  }
  function.removeFnAttr(hintedAttribute);
}

void keepHintedSumsInOrder(PassInstrumentationCallbacks &callbacks) {
  auto *allowed =
      static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup("hints-allow-reordering"));
  callbacks.registerBeforeNonSkippedPassCallback(
      [allowed, forUsersHints = allowed->getValue()](StringRef pass, Any unit) {
        if (pass == "LoopVectorizePass")
          allowed->setValue(forUsersHints &&
                            !any_cast<const Function *>(unit)->hasFnAttribute(hintedAttribute));
      });
}

void silenceMissedHints(LLVMContext &context) {
  context.setDiagnosticHandler(std::make_unique<MissedHintFilter>(context.getDiagnosticHandler()));
}

} // namespace ct
