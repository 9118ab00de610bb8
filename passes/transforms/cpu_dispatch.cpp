#include "passes/transforms/cpu_dispatch.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

namespace ct {

using namespace llvm;

namespace {

/// None is zero, so the byte is in .data however it starts, and the code around it is the same.
enum Answer : uint8_t { Unknown = 1, No, Yes };

GlobalVariable &answerFor(Module &module, const CpuLevel &level, bool pretendOldCpu) {
  std::string name = ("clang_tune.has_" + level.name).str();
  if (GlobalVariable *existing = module.getNamedGlobal(name))
    return *existing;
  Type *byte = Type::getInt8Ty(module.getContext());
  auto *answer = new GlobalVariable(module, byte, false, GlobalValue::InternalLinkage,
                                    ConstantInt::get(byte, pretendOldCpu ? No : Unknown), name);
  // Keeps any optimiser from looking at the first value.
  answer->setExternallyInitialized(true);
  return *answer;
}

/// Runs an instruction that takes its input and leaves 32-bit results in fixed registers.
Value *emitAssembly(IRBuilder<> &builder, StringRef text, StringRef constraints, unsigned results,
                    ArrayRef<Value *> inputs) {
  Type *word = builder.getInt32Ty();
  auto *type =
      FunctionType::get(StructType::get(builder.getContext(), SmallVector<Type *>(results, word)),
                        SmallVector<Type *>(inputs.size(), word), false);
  return builder.CreateCall(InlineAsm::get(type, text, constraints, true), inputs);
}

Value *emitCpuid(IRBuilder<> &builder, uint32_t leaf, CpuFeature::Register answer) {
  Value *all = emitAssembly(builder, "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", 4,
                            {builder.getInt32(leaf), builder.getInt32(0)});
  return builder.CreateExtractValue(all, answer);
}

Value *emitHasBits(IRBuilder<> &builder, Value *word, uint32_t bits) {
  return builder.CreateICmpEQ(builder.CreateAnd(word, bits), builder.getInt32(bits));
}

Value *emitHasFeatures(IRBuilder<> &builder, const CpuLevel &level) {
  std::map<std::pair<uint32_t, CpuFeature::Register>, uint32_t> wanted;
  wanted[{osxsave.leaf, osxsave.answer}] = 1U << osxsave.bit;
  for (const CpuFeature &feature : level.features)
    wanted[{feature.leaf, feature.answer}] |= 1U << feature.bit;

  // A leaf beyond the highest gives another leaf's data. Every x86-64 has 0x80000001.
  Value *has = builder.CreateICmpUGE(emitCpuid(builder, 0, CpuFeature::Eax), builder.getInt32(7));
  for (const auto &[where, bits] : wanted)
    has = builder.CreateAnd(
        has, emitHasBits(builder, emitCpuid(builder, where.first, where.second), bits));
  return has;
}

/// The routine that fills the byte. Threads may race through it, as they all store the same.
Function &checkFor(Module &module, const CpuLevel &level, GlobalVariable &answer) {
  std::string name = ("clang_tune.check_" + level.name).str();
  if (Function *existing = module.getFunction(name))
    return *existing;
  LLVMContext &context = module.getContext();
  Function *check =
      Function::createWithDefaultAttr(FunctionType::get(Type::getVoidTy(context), false),
                                      GlobalValue::InternalLinkage, 0, name, &module);
  // Callers keep their arguments in place, so that their fast path needs no frame.
  check->setCallingConv(CallingConv::PreserveAll);
  for (auto attribute : {Attribute::NoInline, Attribute::NoUnwind, Attribute::Cold})
    check->addFnAttr(attribute);

  auto *askCpu = BasicBlock::Create(context, "cpu", check);
  auto *askSystem = BasicBlock::Create(context, "system", check);
  auto *done = BasicBlock::Create(context, "done", check);
  IRBuilder<> builder(askCpu);
  builder.CreateCondBr(emitHasFeatures(builder, level), askSystem, done);

  builder.SetInsertPoint(askSystem);
  Value *saved = emitAssembly(builder, "xgetbv", "={ax},={dx},{cx}", 2, builder.getInt32(0));
  Value *usable = emitHasBits(builder, builder.CreateExtractValue(saved, 0), level.savedState);
  Value *verdict = builder.CreateSelect(usable, builder.getInt8(Yes), builder.getInt8(No));
  builder.CreateBr(done);

  builder.SetInsertPoint(done);
  PHINode *result = builder.CreatePHI(builder.getInt8Ty(), 2);
  result->addIncoming(builder.getInt8(No), askCpu);
  result->addIncoming(verdict, askSystem);
  builder.CreateStore(result, &answer)->setAtomic(AtomicOrdering::Monotonic);
  builder.CreateRetVoid();
  return *check;
}

void emitHandOver(IRBuilder<> &builder, Function &original, Function &clone) {
  SmallVector<Value *> arguments(make_pointer_range(original.args()));
  CallInst *call = builder.CreateCall(&clone, arguments);
  call->setCallingConv(clone.getCallingConv());
  call->setAttributes(clone.getAttributes().removeFnAttributes(clone.getContext()));
  call->setTailCall(none_of(original.args(), [](Argument &a) { return a.hasByValAttr(); }));
  if (call->getType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(call);
}

/// Leaves the frame and the shape test in the entry block, with no terminator. Returns the rest.
BasicBlock *detachBody(Function &function, Instruction *shapeTest) {
  BasicBlock &entry = function.getEntryBlock();
  SmallVector<AllocaInst *> frame;
  for (Instruction &instruction : entry)
    if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && slot->isStaticAlloca())
      frame.push_back(slot);
  BasicBlock *body = entry.splitBasicBlock(shapeTest ? shapeTest->getNextNode() : &entry.front());
  entry.getTerminator()->eraseFromParent();
  for (AllocaInst *slot : frame)
    if (slot->getParent() == body)
      slot->moveBefore(entry, entry.end());
  return body;
}

void emitCpuTest(IRBuilder<> &builder, const CpuLevel &level, bool pretendOldCpu,
                 BasicBlock *handOver, BasicBlock *body) {
  Function &original = *body->getParent();
  LLVMContext &context = original.getContext();
  GlobalVariable &answer = answerFor(*original.getParent(), level, pretendOldCpu);
  Function &check = checkFor(*original.getParent(), level, answer);
  auto *notYes = BasicBlock::Create(context, "maybe.old.cpu", &original, body);
  auto *ask = BasicBlock::Create(context, "unknown.cpu", &original, body);
  auto answerIs = [&](Answer expected) {
    LoadInst *value = builder.CreateLoad(builder.getInt8Ty(), &answer);
    value->setAtomic(AtomicOrdering::Monotonic);
    return builder.CreateICmpEQ(value, builder.getInt8(expected));
  };
  builder.CreateCondBr(answerIs(Yes), handOver, notYes);

  // Another thread may have stored "yes" since, which the second look below then sees.
  builder.SetInsertPoint(notYes);
  builder.CreateCondBr(answerIs(No), body, ask, MDBuilder(context).createLikelyBranchWeights());

  builder.SetInsertPoint(ask);
  builder.CreateCall(&check)->setCallingConv(check.getCallingConv());
  builder.CreateCondBr(answerIs(Yes), handOver, body);

  original.removeFnAttr(Attribute::Memory);
  original.removeFnAttr(Attribute::Speculatable);
}

} // namespace

void addDispatch(Function &original, Function &clone, const CpuLevel *level, Instruction *shapeTest,
                 bool pretendOldCpu) {
  LLVMContext &context = original.getContext();
  BasicBlock *body = detachBody(original, shapeTest);
  auto *handOver = BasicBlock::Create(context, "tuned", &original, body);
  IRBuilder<> builder(&original.getEntryBlock());
  if (DISubprogram *scope = original.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(context, 0, 0, scope));
  if (shapeTest) {
    BasicBlock *isLong =
        level ? BasicBlock::Create(context, "long.loops", &original, handOver) : handOver;
    // Short calls are the ones that would notice a jump.
    builder.CreateCondBr(shapeTest, isLong, body, MDBuilder(context).createBranchWeights(1, 2));
    builder.SetInsertPoint(isLong);
  }
  if (level)
    emitCpuTest(builder, *level, pretendOldCpu, handOver, body);
  builder.SetInsertPoint(handOver);
  emitHandOver(builder, original, clone);
}

} // namespace ct
