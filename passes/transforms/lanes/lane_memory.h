#pragma once

#include "passes/transforms/lanes/lane_builder.h"
#include "passes/transforms/lanes/lane_loop.h"

namespace ct {

/// Whether each lane loads from a place of its own that is not next to its neighbour's.
bool isScattered(const llvm::LoadInst &load, const Divergence &divergence);

/// Whether a scattered load in an inner loop reads the same places each time that this loop starts.
/// Then a strip *packs* what it gathered into a buffer, and later reads that.
bool canPack(const llvm::LoadInst &load, const LaneLoop &lanes, const Divergence &divergence);

/// Whether a load in an inner loop reads the same places throughout a strip.
bool isFixedInStrip(const llvm::LoadInst &load, const LaneLoop &lanes,
                    const Divergence &divergence);

/// Writes a strip's loads and stores. Masks are as in LaneBuilder.
class LaneMemory {
public:
  /// At the start of the strip.
  LaneMemory(LaneBuilder &code, const LaneLoop &lanes, bool mayPack);

  /// For each cell in order, once its address is computed. Later loads are checked against it.
  void openCell();
  void load(llvm::LoadInst &load, llvm::Value *mask);
  void store(llvm::StoreInst &store, llvm::Value *mask);
  void enter(const llvm::Loop &inner);
  /// Writes the cells to memory.
  void commit();

private:
  /// The bytes from an address on, as integers.
  struct Span {
    llvm::Value *start, *bytes;
  };
  /// What a place that is fixed in the strip holds, in the lanes that have read or written it.
  struct Held {
    Slot content, isKnown;
  };
  struct OpenCell {
    llvm::Value *first, *stride;
    Span span, spanOfGroup;
    Held held;
    Slot written;
  };
  struct Pack {
    Slot buffer, filled, turn;
  };

  Held newHeld(llvm::Type *type);
  llvm::Value *readOnce(llvm::LoadInst &load, llvm::Value *mask, const Held &held);
  Span spanOf(llvm::Value *first, llvm::Value *stride, int64_t bytes);
  llvm::Value *overlap(Span one, Span other);
  void requireClearOfCells(llvm::LoadInst &load, llvm::Value *mask);
  llvm::Value *read(llvm::LoadInst &load, llvm::Value *mask);
  llvm::Value *readPacked(llvm::LoadInst &load, const Pack &pack);
  void write(const Cell &cell, const OpenCell &open, llvm::Value *mask);

  LaneBuilder &code;
  llvm::IRBuilder<> &builder;
  const LaneLoop &lanes;
  Span errnoSpan{};
  std::vector<OpenCell> cells;
  llvm::MapVector<const llvm::LoadInst *, Pack> packs;
  llvm::DenseMap<const llvm::LoadInst *, Held> fixedLoads;
};

} // namespace ct
