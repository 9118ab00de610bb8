#include "passes/transforms/lanes/lane_memory.h"

#include "passes/transforms/lanes/cells.h"

#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

constexpr int64_t packBytes = 32 << 10;
constexpr size_t mostPacks = 2;

/// A load of anything but a cell gives the same value throughout a strip.
bool changesOnlyIn(const Loop *inner, const Value *value, const LaneLoop &lanes,
                   DenseSet<const Value *> &seen) {
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !lanes.loop.contains(step) || !seen.insert(step).second)
    return true;
  if (isa<PHINode>(step) && (!inner || step->getParent() != inner->getHeader()))
    return step->getParent() == lanes.loop.getHeader();
  return !lanes.cellOf.contains(step) && all_of(step->operand_values(), [&](const Value *operand) {
    return changesOnlyIn(inner, operand, lanes, seen);
  });
}

} // namespace

bool isScattered(const LoadInst &load, const Divergence &divergence) {
  const Spread spread = divergence.of(load.getPointerOperand());
  return !spread.isUniform() && spread != Spread{Spread::Fixed, bytesOf(load)};
}

bool canPack(const LoadInst &load, const LaneLoop &lanes, const Divergence &divergence) {
  const Loop &inner = *lanes.loops.getLoopFor(load.getParent());
  DenseSet<const Value *> seen;
  return isScattered(load, divergence) && inner.getLoopDepth() >= lanes.loop.getLoopDepth() + 2 &&
         load.getParent() == inner.getHeader() && !divergence.isPartial(load.getParent()) &&
         changesOnlyIn(&inner, &load, lanes, seen);
}

bool isFixedInStrip(const LoadInst &load, const LaneLoop &lanes, const Divergence &divergence) {
  DenseSet<const Value *> seen;
  return lanes.cellOf.contains(&load) || (!divergence.of(&load).isUniform() &&
                                          lanes.loops.getLoopFor(load.getParent()) != &lanes.loop &&
                                          changesOnlyIn(nullptr, &load, lanes, seen));
}

LaneMemory::LaneMemory(LaneBuilder &code, const LaneLoop &lanes, bool mayPack)
    : code(code), builder(code.builder), lanes(lanes) {
  if (!lanes.mayReadErrno.empty()) {
    CallInst *place = builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        "__errno_location", builder.getPtrTy()));
    place->setDoesNotAccessMemory();
    place->setDoesNotThrow();
    place->addFnAttr(Attribute::WillReturn);
    errnoSpan = {builder.CreatePtrToInt(place, builder.getInt64Ty()),
                 builder.getInt64(sizeof(int32_t))};
  }
  for (BasicBlock *block : code.divergence.blocks)
    for (const Instruction &instruction : *block) {
      const auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || lanes.cellOf.contains(load))
        continue;
      if (isFixedInStrip(*load, lanes, code.divergence)) {
        fixedLoads[load] = newHeld(load->getType());
      } else if (mayPack && packs.size() < mostPacks && canPack(*load, lanes, code.divergence)) {
        const Pack &pack = packs[load] = {{builder, ArrayType::get(builder.getInt8Ty(), packBytes)},
                                          {builder, builder.getInt64Ty()},
                                          {builder, builder.getInt64Ty()}};
        pack.buffer.place->setAlignment(Align(64));
        pack.filled.clear();
      }
    }
}

LaneMemory::Held LaneMemory::newHeld(Type *type) {
  const Held held{{builder, code.vectorType(type)},
                  {builder, code.vectorType(builder.getInt1Ty())}};
  held.content.forget();
  held.isKnown.clear();
  return held;
}

LaneMemory::Span LaneMemory::spanOf(Value *first, Value *stride, int64_t bytes) {
  constexpr uint64_t mostStride = uint64_t{1} << 40;
  Value *start = builder.CreatePtrToInt(first, builder.getInt64Ty());
  Value *falls = builder.CreateIsNeg(stride);
  Value *step = builder.CreateSelect(falls, builder.CreateNeg(stride), stride);
  code.giveUpIf(builder.CreateICmpUGT(step, builder.getInt64(mostStride)));
  Value *length = builder.CreateMul(step, builder.getInt64(code.width - 1));
  return {builder.CreateSub(start, builder.CreateSelect(falls, length, builder.getInt64(0))),
          builder.CreateAdd(length, builder.getInt64(bytes))};
}

/// `one.start` may be a vector. The arithmetic wraps, so one comparison is enough.
Value *LaneMemory::overlap(Span one, Span other) {
  Value *before = builder.CreateSub(one.bytes, builder.getInt64(1));
  Value *least = builder.CreateSub(other.start, before);
  Value *range = builder.CreateAdd(other.bytes, before);
  if (one.start->getType()->isVectorTy())
    for (Value **scalar : {&least, &range})
      *scalar = builder.CreateVectorSplat(code.width, *scalar);
  return builder.CreateICmpULT(builder.CreateSub(one.start, least), range);
}

void LaneMemory::openCell() {
  const Cell &cell = lanes.cells[cells.size()];
  const int64_t bytes = bytesOf(*cell.stores.front());
  OpenCell open{builder.CreateFreeze(code.firstOf(cell.address())), code.strideOf(cell.address())};
  if (!isa<Constant>(open.stride))
    open.stride = builder.CreateFreeze(open.stride);
  open.span = spanOf(open.first, open.stride, bytes);
  // The lanes must not share a place.
  code.giveUpIf(builder.CreateICmpULT(open.span.bytes, builder.getInt64(code.width * bytes)));
  for (const size_t earlier : cell.mayOverlap)
    code.giveUpIf(overlap(open.span, cells[earlier].span));
  open.spanOfGroup = {
      builder.CreateAdd(open.span.start, builder.getInt64(-cell.groupBefore)),
      builder.CreateAdd(open.span.bytes, builder.getInt64(cell.groupBefore + cell.groupAfter))};
  open.held = newHeld(cell.type());
  open.written = Slot(builder, code.vectorType(builder.getInt1Ty()));
  open.written.clear();
  cells.push_back(open);
}

void LaneMemory::requireClearOfCells(LoadInst &load, Value *mask) {
  if (!lanes.mayTouch.contains(&load) && !lanes.mayReadErrno.contains(&load))
    return;
  Value *address = load.getPointerOperand();
  Span span{nullptr, builder.getInt64(bytesOf(load))};
  if (code.divergence.of(address).isLinear()) {
    Value *first = code.firstOf(address);
    span = spanOf(first, code.strideOf(address), bytesOf(load));
  } else {
    span.start =
        builder.CreatePtrToInt(code.vectorOf(address), code.vectorType(builder.getInt64Ty()));
  }
  if (lanes.mayReadErrno.contains(&load))
    code.giveUpIf(overlap(span, errnoSpan), mask);
  const std::vector<size_t> touched = lanes.mayTouch.lookup(&load);
  for (const size_t cell : touched)
    if (const size_t leader = lanes.cells[cell].leader;
        cell < cells.size() && (cell == leader || !is_contained(touched, leader)))
      code.giveUpIf(overlap(span, cells[cell].spanOfGroup), mask);
}

Value *LaneMemory::read(LoadInst &load, Value *mask) {
  requireClearOfCells(load, mask);
  Value *address = load.getPointerOperand();
  Type *vector = code.vectorType(load.getType());
  const auto loadFrom = [&](Value *place, Type *type) {
    LoadInst *copy = builder.CreateAlignedLoad(type, place, load.getAlign());
    copy->copyMetadata(load, LLVMContext::MD_tbaa);
    return copy;
  };
  const Spread spread = code.divergence.of(address);
  if (spread.isUniform())
    return loadFrom(code.firstOf(address), load.getType());
  Value *zeros = Constant::getNullValue(vector);
  // A mask's idle lanes can put the first place anywhere.
  if (!isScattered(load, code.divergence))
    return mask ? static_cast<Value *>(builder.CreateMaskedLoad(vector, code.firstOf(address),
                                                                Align(1), mask, zeros))
                : loadFrom(code.firstOf(address), vector);
  if (mask)
    return builder.CreateMaskedGather(vector, code.vectorOf(address), load.getAlign(), mask, zeros);
  Value *gathered = PoisonValue::get(vector);
  for (unsigned lane = 0; lane < code.width; ++lane)
    gathered = builder.CreateInsertElement(
        gathered, loadFrom(code.laneOf(address, lane), load.getType()), lane);
  return gathered;
}

Value *LaneMemory::readPacked(LoadInst &load, const Pack &pack) {
  Type *vector = code.vectorType(load.getType());
  const int64_t bytes = code.width * bytesOf(load);
  const Align alignment(std::min<int64_t>(bytes, 64));
  const Slot result(builder, vector);
  Value *turn = pack.turn.get(), *next = builder.CreateAdd(turn, builder.getInt64(bytes));
  Value *place = builder.CreatePtrAdd(pack.buffer.place, turn);
  pack.turn.set(next);
  code.branch(
      builder.CreateICmpULT(turn, pack.filled.get()),
      [&] { result.set(builder.CreateAlignedLoad(vector, place, alignment)); },
      [&] {
        result.set(read(load, nullptr));
        code.branch(builder.CreateICmpULT(turn, builder.getInt64(packBytes)), [&] {
          builder.CreateAlignedStore(result.get(), place, alignment);
          pack.filled.set(next);
        });
      });
  return result.get();
}

void LaneMemory::enter(const Loop &inner) {
  for (const auto &[load, pack] : packs)
    if (load->getParent() == inner.getHeader())
      pack.turn.clear();
}

Value *LaneMemory::readOnce(LoadInst &load, Value *mask, const Held &held) {
  Value *known = held.isKnown.get();
  Value *missing =
      mask ? builder.CreateAnd(mask, builder.CreateNot(known)) : builder.CreateNot(known);
  code.branch(builder.CreateOrReduce(missing), [&] {
    Value *content = read(load, mask);
    held.content.set(builder.CreateSelect(missing, content, held.content.get()));
  });
  held.isKnown.set(code.withLanes(known, mask));
  return held.content.get();
}

void LaneMemory::load(LoadInst &load, Value *mask) {
  code.define(&load, lanes.cellOf.contains(&load)
                         ? readOnce(load, mask, cells[lanes.cellOf.at(&load)].held)
                     : fixedLoads.contains(&load) ? readOnce(load, mask, fixedLoads.at(&load))
                     : packs.contains(&load)      ? readPacked(load, packs[&load])
                                                  : read(load, mask));
}

void LaneMemory::store(StoreInst &store, Value *mask) {
  const OpenCell &cell = cells[lanes.cellOf.at(&store)];
  Value *content = code.vectorOf(store.getValueOperand());
  cell.held.content.set(mask ? builder.CreateSelect(mask, content, cell.held.content.get())
                             : content);
  for (const Slot &lanesOfCell : {cell.held.isKnown, cell.written})
    lanesOfCell.set(code.withLanes(lanesOfCell.get(), mask));
}

void LaneMemory::write(const Cell &cell, const OpenCell &open, Value *mask) {
  Value *content = open.held.content.get();
  const Align any(1);
  if (open.stride == builder.getInt64(bytesOf(*cell.stores.front()))) {
    if (mask)
      builder.CreateMaskedStore(content, open.first, any, mask);
    else
      builder.CreateAlignedStore(content, open.first, any);
    return;
  }
  Value *stride = builder.CreateVectorSplat(code.width, open.stride);
  if (mask) {
    Value *offsets = builder.CreateMul(stride, builder.CreateStepVector(stride->getType()));
    builder.CreateMaskedScatter(content, builder.CreatePtrAdd(open.first, offsets), any, mask);
    return;
  }
  for (unsigned lane = 0; lane < code.width; ++lane) {
    Value *place =
        builder.CreatePtrAdd(open.first, builder.CreateMul(open.stride, builder.getInt64(lane)));
    builder.CreateAlignedStore(builder.CreateExtractElement(content, lane), place, any);
  }
}

void LaneMemory::commit() {
  // Masked stores are slow on some CPUs.
  for (const auto &[cell, open] : zip_equal(lanes.cells, cells)) {
    Value *written = open.written.get();
    code.branch(
        builder.CreateAndReduce(written), [&] { write(cell, open, nullptr); },
        [&] { code.branch(builder.CreateOrReduce(written), [&] { write(cell, open, written); }); });
  }
}

} // namespace ct
