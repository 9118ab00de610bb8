// The usual footprint model: going outwards from a loop, each level multiplies the blocks that an
// array occupies, unless the array's address does not depend on it. Data is fetched once for each
// run of the outermost level whose footprint still fits.

#include "passes/estimate/traffic.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

namespace ct {
namespace {

using namespace llvm;

constexpr double lineBytes = 64, pageBytes = 4096;

/// Accesses that walk through memory side by side.
struct Stream {
  const SCEV *address;
  double bytes = 0, accesses = 0; ///< In one iteration.
};

/// In bytes. One that is not a constant is mostly the length of a row. Nothing if it is irregular.
std::optional<double> strideIn(const Loop &loop, const SCEV *address, ScalarEvolution &evolution) {
  if (evolution.isLoopInvariant(address, &loop))
    return 0;
  for (const auto *walk = dyn_cast<SCEVAddRecExpr>(address); walk;
       walk = dyn_cast<SCEVAddRecExpr>(walk->getStart())) {
    if (walk->getLoop() == &loop) {
      const auto *step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution));
      return step ? std::abs(step->getAPInt().signedRoundToDouble()) : pageBytes;
    }
    if (evolution.isLoopInvariant(walk->getStart(), &loop))
      return 0;
  }
  return std::nullopt;
}

std::vector<Stream> streamsOf(const Loop &loop, ScalarEvolution &evolution) {
  constexpr size_t maxStreams = 64;
  std::vector<Stream> streams;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      Value *pointer = getLoadStorePointerOperand(&instruction);
      if (!pointer || streams.size() == maxStreams)
        continue;
      const SCEV *address = evolution.getSCEV(pointer);
      auto stream = find_if(streams, [&](const Stream &other) {
        const auto *apart = dyn_cast<SCEVConstant>(evolution.getMinusSCEV(address, other.address));
        return apart && apart->getAPInt().abs().ult(512);
      });
      if (stream == streams.end())
        stream = streams.insert(stream, {address});
      stream->bytes += block->getDataLayout()
                           .getTypeStoreSize(getLoadStoreType(&instruction))
                           .getKnownMinValue();
      ++stream->accesses;
    }
  return streams;
}

/// Blocks of `blockBytes` fetched in one iteration into a cache that holds `capacity` of them.
double fetches(const Loop &inner, const std::vector<Stream> &streams, const BlockEstimate &body,
               ScalarEvolution &evolution, double blockBytes, double capacity) {
  std::vector<double> blocks(streams.size(), 1);
  double iterations = 1, perIteration = 0;
  for (const Loop *loop = &inner; loop; loop = loop->getParentLoop()) {
    double trips = std::max(body.sourceTrips / (loop == &inner ? body.lanes : 1), 2.0);
    if (const unsigned most = evolution.getSmallConstantMaxTripCount(loop))
      trips = std::min<double>(trips, most);
    double footprint = 0;
    for (auto [stream, count] : zip(streams, blocks)) {
      const double stride = strideIn(*loop, stream.address, evolution).value_or(lineBytes);
      const double reach = loop == &inner ? std::max(stream.bytes, blockBytes) : blockBytes;
      count *= std::max(1.0, trips * std::min(stride, reach) / blockBytes);
      footprint += count;
    }
    iterations *= trips;
    perIteration = footprint / iterations;
    if (footprint > capacity)
      return perIteration;
  }
  return 0;
}

} // namespace

Traffic trafficOf(const Loop &loop, ScalarEvolution &evolution, const BlockEstimate &body) {
  const std::vector<Stream> streams = streamsOf(loop, evolution);
  Traffic traffic;
  for (const Stream &stream : streams) {
    const std::optional<double> stride = strideIn(loop, stream.address, evolution);
    if (!stride)
      traffic.irregular += body.runs * stream.accesses;
    else if (*stride >= lineBytes && *stride > 2 * stream.bytes)
      traffic.strided += body.runs * stream.accesses;
    traffic.lines += body.runs *
                     std::min(stride.value_or(lineBytes), std::max(stream.bytes, lineBytes)) /
                     lineBytes;
  }
  traffic.intoL1 = body.runs * fetches(loop, streams, body, evolution, lineBytes, 512);
  traffic.intoL2 = body.runs * fetches(loop, streams, body, evolution, lineBytes, 16384);
  traffic.pages = body.runs * fetches(loop, streams, body, evolution, pageBytes, 64);
  return traffic;
}

} // namespace ct
