#include "passes/transforms/nests/subscripts.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

constexpr unsigned indexBits = 64;

/// base + the sum of variable * scale + offset, in bytes.
struct Address {
  Value *base;
  SmallMapVector<Value *, APInt, 4> terms;
  APInt offset{indexBits, 0};
  Type *row = nullptr; ///< The largest array type that the chain steps through.
};

/// The bytes between neighbours in each dimension, outermost first; empty for other elements.
SmallVector<int64_t> stridesOf(Type *row, Type *element, const DataLayout &layout) {
  SmallVector<int64_t> strides;
  for (; row && row->isArrayTy() && row->getArrayNumElements() > 0;
       row = row->getArrayElementType())
    strides.push_back(layout.getTypeAllocSize(row));
  if (row != element || strides.empty())
    return {};
  strides.push_back(layout.getTypeAllocSize(element));
  return strides;
}

Address addressOf(Value *pointer, Type *element, const DataLayout &layout) {
  Address address{pointer};
  while (auto *step = dyn_cast<GEPOperator>(address.base)) {
    if (!step->collectOffset(layout, indexBits, address.terms, address.offset))
      return {pointer};
    Type *type = step->getSourceElementType();
    if (stridesOf(type, element, layout).size() > stridesOf(address.row, element, layout).size())
      address.row = type;
    address.base = step->getPointerOperand();
  }
  return address;
}

/// Writes `bytes` as a sum of multiples of the strides. A dimension that `mayBeNegative` takes the
/// digit nearest to zero, as in `j - 1`; any other takes one from zero up, as in `N - 1 - j`.
SmallVector<int64_t> digitsOf(int64_t bytes, ArrayRef<int64_t> strides,
                              ArrayRef<bool> mayBeNegative) {
  SmallVector<int64_t> digits(strides.size());
  int64_t rest = bytes / strides.back();
  for (size_t i = strides.size() - 1; i > 0; --i) {
    int64_t extent = strides[i - 1] / strides[i];
    digits[i] = mod(rest, extent);
    if (mayBeNegative[i] && digits[i] > extent / 2)
      digits[i] -= extent;
    rest = (rest - digits[i]) / extent;
  }
  digits[0] = rest;
  return digits;
}

void restore(Instruction &access, Use &pointer) {
  const DataLayout &layout = access.getDataLayout();
  if (layout.getIndexTypeSizeInBits(pointer->getType()) != indexBits)
    return;
  Address address = addressOf(pointer, getLoadStoreType(&access), layout);
  SmallVector<int64_t> strides = stridesOf(address.row, getLoadStoreType(&access), layout);
  auto wholeElements = [&](const APInt &bytes) { return bytes.srem(strides.back()) == 0; };
  if (strides.empty() || strides.back() == 0 || !wholeElements(address.offset) ||
      !all_of(make_second_range(address.terms), wholeElements))
    return;

  IRBuilder<> builder(&access);
  SmallVector<Value *> subscripts(strides.size(), nullptr);
  auto add = [&](size_t i, Value *term) {
    subscripts[i] = subscripts[i] ? builder.CreateAdd(subscripts[i], term) : term;
  };
  const SmallVector<bool> anySign(strides.size(), true);
  SmallVector<bool> rises(strides.size(), false);
  for (const auto &[variable, scale] : address.terms)
    for (auto [i, digit] : enumerate(digitsOf(scale.getSExtValue(), strides, anySign))) {
      if (digit == 0)
        continue;
      Value *index = builder.CreateSExtOrTrunc(variable, builder.getInt64Ty());
      add(i, digit == 1 ? index : builder.CreateMul(index, builder.getInt64(digit)));
      rises[i] |= digit > 0;
    }
  for (auto [i, digit] : enumerate(digitsOf(address.offset.getSExtValue(), strides, rises)))
    if (digit != 0 || !subscripts[i])
      add(i, builder.getInt64(digit));
  pointer.set(builder.CreateGEP(address.row, address.base, subscripts));
}

} // namespace

void restoreSubscripts(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (isa<LoadInst>(instruction))
      restore(instruction, instruction.getOperandUse(LoadInst::getPointerOperandIndex()));
    else if (isa<StoreInst>(instruction))
      restore(instruction, instruction.getOperandUse(StoreInst::getPointerOperandIndex()));
}

} // namespace ct
