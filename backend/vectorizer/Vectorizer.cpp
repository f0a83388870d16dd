#include "vectorizer/Vectorizer.h"

#include "vectorizer/analysis/Accesses.h"
#include "vectorizer/transform/Linearize.h"
#include "vectorizer/transform/MergeAccesses.h"
#include "vectorizer/transform/Prepare.h"
#include "vectorizer/transform/Speculate.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

std::string placeOf(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  return location && location->getLine() != 0 ? formatv("line {0}: ", location->getLine()).str()
                                              : "";
}

/// Lanes in lockstep would wait for ever for a lock that one of them holds.
bool maySpinOnALock(const Instruction& instruction) {
  auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return isa<AtomicCmpXchgInst>(instruction) ||
         (update && update->getOperation() == AtomicRMWInst::Xchg && !update->use_empty());
}

std::vector<std::string> remarksOn(const BlockOrder& order, const Shapes& shapes) {
  MapVector<std::string, unsigned, std::map<std::string, unsigned>> counts;
  for (const BasicBlock* block : order.blocks()) {
    for (const Instruction& instruction : *block) {
      if (actsPerItem(instruction))
        ++counts[placeOf(instruction) + (isa<CallInst>(instruction) ? "call" : "atomic") +
                 " in each lane"];
      else if (isa<LoadInst, StoreInst>(instruction) &&
               patternOf(instruction, shapes) == AccessPattern::Scattered)
        ++counts[placeOf(instruction) + (isa<LoadInst>(instruction) ? "gather" : "scatter")];
    }
  }
  std::vector<std::string> remarks;
  for (auto& [what, count] : counts)
    remarks.push_back(count == 1 ? what : formatv("{0} ({1} times)", what, count).str());
  return remarks;
}

} // namespace

std::optional<std::string> Vectorizer::obstacleIn(Function& function) {
  if (const Instruction* instruction = findUnsupported(function))
    return formatv("{0}there is no vector form of this `{1}`", placeOf(*instruction),
                   instruction->getOpcodeName());
  BlockOrder order(function);
  for (const Loop* loop : order.loops())
    for (const BasicBlock* block : loop->blocks())
      for (const Instruction& instruction : *block)
        if (maySpinOnALock(instruction))
          return placeOf(instruction) +
                 "a loop around an atomic exchange may wait for another work-item";
  return std::nullopt;
}

std::optional<Vectorized> Vectorizer::forInterior(Function& function, TileLimits limits) {
  {
    BlockOrder order(function);
    AAResults& aliases = optimizer.analyses().getResult<AAManager>(function);
    limits.width = std::min(limits.width, speculate(order, aliases, orientation, unit.lanes));
  }
  optimizer.run(function, "early-cse,simplifycfg<no-speculate-blocks>,adce");
  prepare(function, optimizer);
  if (unrollRowWalks(function, optimizer, orientation.lanes)) {
    optimizer.run(function, "simplifycfg<no-speculate-blocks>");
    prepare(function, optimizer);
  }
  if (requiresTooLate(BlockOrder(function), optimizer.analyses().getResult<AAManager>(function))) {
    function.eraseFromParent();
    return std::nullopt;
  }
  return finish(function, limits, false);
}

Vectorized Vectorizer::forAnyTile(Function& function, unsigned widest) {
  return finish(function, {widest, 1}, true);
}

Vectorized Vectorizer::finish(Function& function, TileLimits limits, bool partial) {
  Axis axis = Axis::lanes(orientation.lanes);
  BlockOrder order(function);
  AAResults& aliases = optimizer.analyses().getResult<AAManager>(function);
  uint64_t sizeLimit = mergeAccesses(order, Shapes(order, axis), aliases, !partial);

  Shapes shapes(order, axis);
  Vectorized result{.tile = chooseTile(order, orientation, unit, limits),
                    .remarks = remarksOn(order, shapes)};
  linearize(order, shapes, partial);
  optimizer.run(function, "instsimplify,dce");
  static_cast<Widened&>(result) = widen(function, result.tile, orientation, unit);
  result.bufferSizeLimit = std::min(result.bufferSizeLimit, sizeLimit);
  function.eraseFromParent();
  return result;
}

} // namespace cruller::vectorizer
