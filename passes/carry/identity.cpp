#include "passes/carry/identity.h"

#include "passes/ir/positions.h"
#include "passes/recipe/recipe.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ct {

using namespace llvm;

Identities::Identities(const Module &module, std::map<std::string, std::string> earlierNames)
    : module(CloneModule(module)), earlierNames(std::move(earlierNames)) {
  forgetSourcePositions(*this->module);
}

void Identities::add(const Twine &word) {
  text += word.str();
  text += '\0';
}

/// A struct's name may hold a path or a number.
void Identities::addType(Type &type) {
  add(Twine(type.getTypeID()) + " " +
      Twine(type.isSized() ? module->getDataLayout().getTypeSizeInBits(&type).getKnownMinValue()
                           : 0));
  for (Type *part : type.subtypes())
    addType(*part);
}

void Identities::addConstant(const Constant &constant) {
  const auto *variable = dyn_cast<GlobalVariable>(&constant);
  if (const auto *global = dyn_cast<GlobalValue>(&constant);
      global && !(variable && variable->hasLocalLinkage())) {
    const auto earlier = earlierNames.find(global->getName().str());
    add(earlier == earlierNames.end() ? global->getName() : earlier->second);
  }
  if (variable && variable->isConstant() && variable->hasInitializer())
    addValue(*variable->getInitializer());
  if (const auto *data = dyn_cast<ConstantDataSequential>(&constant))
    add(Twine(xxh3_64bits(data->getRawDataValues())));
  if (const auto *integer = dyn_cast<ConstantInt>(&constant))
    add(toString(integer->getValue(), 16, /*Signed=*/false));
  if (const auto *real = dyn_cast<ConstantFP>(&constant))
    add(toString(real->getValue().bitcastToAPInt(), 16, /*Signed=*/false));
  if (const auto *expression = dyn_cast<ConstantExpr>(&constant))
    add(expression->getOpcodeName());
  if (const auto *address = dyn_cast<GEPOperator>(&constant))
    addType(*address->getSourceElementType());
  if (!isa<GlobalValue>(constant))
    for (const Value *operand : constant.operand_values())
      addValue(*operand);
}

/// A value that was seen before, or that has no content, counts by its number.
void Identities::addValue(const Value &value) {
  const auto [number, isNew] = numbers.try_emplace(&value, numbers.size());
  add(Twine(number->second));
  if (!isNew)
    return;
  add(Twine(value.getValueID()));
  addType(*value.getType());
  if (const auto *constant = dyn_cast<Constant>(&value))
    addConstant(*constant);
  if (const auto *assembly = dyn_cast<InlineAsm>(&value))
    add(Twine(assembly->getAsmString()) + "\n" + assembly->getConstraintString());
}

void Identities::addInstruction(const Instruction &instruction) {
  addValue(instruction);
  add(Twine(instruction.getRawSubclassOptionalData()) + (instruction.isVolatile() ? "v" : "") +
      (instruction.isAtomic() ? "a" : ""));
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
    add(Twine(comparison->getPredicate()));
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    add(Twine(update->getOperation()));
  if (const auto *local = dyn_cast<AllocaInst>(&instruction))
    addType(*local->getAllocatedType());
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    for (const BasicBlock *from : phi->blocks())
      addValue(*from);
  if (const auto *choice = dyn_cast<SwitchInst>(&instruction))
    for (const auto &option : choice->cases())
      addValue(*option.getCaseValue());
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
    addValue(*shuffle->getShuffleMaskForBitcode());
  if (const auto *part = dyn_cast<ExtractValueInst>(&instruction))
    add(Twine(part->getIndices().back()));
  if (const auto *part = dyn_cast<InsertValueInst>(&instruction))
    add(Twine(part->getIndices().back()));

  // By its offsets, so that a field at the end of a struct changes nothing.
  const auto *address = dyn_cast<GetElementPtrInst>(&instruction);
  const DataLayout &layout = module->getDataLayout();
  APInt offset(layout.getIndexSizeInBits(0), 0);
  SmallMapVector<Value *, APInt, 4> strides;
  if (address && address->getAddressSpace() == 0 &&
      address->collectOffset(layout, offset.getBitWidth(), strides, offset)) {
    addValue(*address->getPointerOperand());
    add(Twine(offset.getSExtValue()));
    for (const auto &[index, stride] : strides) {
      addValue(*index);
      add(Twine(stride.getSExtValue()));
    }
    return;
  }
  for (const Value *operand : instruction.operand_values())
    addValue(*operand);
}

std::string Identities::of(StringRef name) {
  const Function &function = *module->getFunction(name);
  text.clear();
  add(Twine(LLVM_VERSION_MAJOR) + "." + Twine(LLVM_VERSION_MINOR) + " " + recipeRevision);
  numbers.clear();
  add(function.getFnAttribute("target-features").getValueAsString());
  for (const Argument &argument : function.args()) {
    addValue(argument);
    add(argument.hasNoAliasAttr() ? "restrict" : "");
  }
  for (const BasicBlock &block : function) {
    addValue(block);
    for (const Instruction &instruction : block)
      addInstruction(instruction);
  }
  return utohexstr(xxh3_64bits(text), /*LowerCase=*/true);
}

} // namespace ct
