#include "vectorizer/Vectorizer.h"

#include "vectorizer/analysis/CostModel.h"
#include "vectorizer/analysis/SpinLocks.h"
#include "vectorizer/transform/FullBallots.h"
#include "vectorizer/transform/Linearize.h"
#include "vectorizer/transform/MergeAccesses.h"
#include "vectorizer/transform/OutlineLoops.h"
#include "vectorizer/transform/Prepare.h"
#include "vectorizer/transform/SingleLane.h"
#include "vectorizer/transform/Speculate.h"
#include "vectorizer/transform/VectorizeWalks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

std::string placeOf(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  return location && location->getLine() != 0 ? formatv("line {0}: ", location->getLine()).str()
                                              : "";
}

std::string describePerItem(const Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  return !call ? "atomic" : call->hasFnAttr(scalarLoopAttribute) ? "loop" : "call";
}

std::vector<std::string> remarksOn(const BlockOrder& order, const Shapes& shapes,
                                   Orientation orientation, Tile tile) {
  std::optional<Shapes> rowShapes;
  if (tile.rows > 1) rowShapes.emplace(order, Axis::rows(orientation.rows));
  auto isTransposed = [&](const Instruction& access) {
    return rowShapes && tile.transposes(rowsPerBlock(access, shapes, *rowShapes));
  };
  MapVector<std::string, unsigned, std::map<std::string, unsigned>> counts;
  for (const BasicBlock* block : order.blocks()) {
    for (const Instruction& instruction : *block) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (actsPerItem(instruction) || (call && call->hasFnAttr(scalarLoopAttribute)))
        ++counts[placeOf(instruction) + describePerItem(instruction) + " in each lane"];
      else if (isa<LoadInst, StoreInst>(instruction) &&
               patternOf(instruction, shapes) == AccessPattern::Scattered &&
               !isTransposed(instruction))
        ++counts[placeOf(instruction) + (isa<LoadInst>(instruction) ? "gather" : "scatter")];
    }
  }
  std::vector<std::string> remarks;
  for (auto& [what, count] : counts)
    remarks.push_back(count == 1 ? what : formatv("{0} ({1} times)", what, count).str());
  return remarks;
}

} // namespace

std::optional<std::string> Vectorizer::obstacleIn(Function& function) const {
  if (const Instruction* instruction = findUnsupported(function))
    return formatv("{0}there is no vector form of this `{1}`", placeOf(*instruction),
                   instruction->getOpcodeName());
  BlockOrder order(function);
  for (const Loop* loop : order.loops().getLoopsInPreorder())
    if (const Instruction* lock = findSpinLock(*loop))
      return placeOf(*lock) + "this loop may wait for another work-item";
  if (any_of(order.loops().getLoopsInPreorder(), [](Loop* loop) { return isWalk(*loop); })) {
    Shapes shapes(order, Axis::group());
    if (all_of(instructions(function), [&](Instruction& i) { return shapes.isUniform(&i); }))
      return "all work-items do the same";
  }

  CostModel model(order, orientation, unit);
  if (model.isVectorisedByHand() && model.cyclesPerItem({1}) < model.cyclesPerItem({2}))
    return "the vectors of one work-item already fill the registers";
  return std::nullopt;
}

bool Vectorizer::wastesEmptyLanes(Function& function) const {
  BlockOrder order(function);
  return !order.loops().empty() && CostModel(order, orientation, unit).wastesEmptyLanes();
}

void Vectorizer::assumeInterior(Function& function, TileLimits& limits) {
  if (limits.holdsSubGroups) foldFullBallots(function, optimizer, limits.width);
  scalarizeSingleLanes(function, orientation);
  {
    BlockOrder order(function);
    AAResults& aliases = optimizer.analyses().getResult<AAManager>(function);
    unsigned narrowest = limits.holdsSubGroups ? limits.width : unit.lanes;
    limits.width = std::min(limits.width, speculate(order, aliases, orientation, narrowest));
  }
  optimizer.run(function, "early-cse,simplifycfg<no-speculate-blocks>,adce");
  prepare(function, optimizer);
  if (limits.holdsSubGroups) foldFullBallots(function, optimizer, limits.width);
  if (outlineScalarLoops(function, optimizer, orientation)) prepare(function, optimizer);
}

std::optional<std::string> Vectorizer::obstacleInInterior(Function& function) const {
  const Instruction* loop = findDominantScalarLoop(function, orientation);
  if (!loop) return std::nullopt;
  return placeOf(*loop) + "its time goes into a loop that is slower in lockstep";
}

std::optional<Vectorized> Vectorizer::forInterior(Function& function, TileLimits limits) {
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

Vectorized Vectorizer::forAnyTile(Function& function, TileLimits limits) {
  scalarizeSingleLanes(function, orientation);
  if (outlineScalarLoops(function, optimizer, orientation)) prepare(function, optimizer);
  limits.rows = 1;
  return finish(function, limits, true);
}

Vectorized Vectorizer::finish(Function& function, TileLimits limits, bool partial) {
  Axis axis = Axis::lanes(orientation.lanes);
  BlockOrder order(function);
  AAResults& aliases = optimizer.analyses().getResult<AAManager>(function);
  BufferLimits bufferLimits = mergeAccesses(order, Shapes(order, axis), aliases, !partial);

  Shapes shapes(order, axis);
  Vectorized result{.tile = chooseTile(order, orientation, unit, limits)};
  result.remarks = remarksOn(order, shapes, orientation, result.tile);
  bool hasLoops = !order.loops().empty();
  linearize(order, shapes, partial);
  optimizer.run(function, "instsimplify,dce");
  static_cast<Widened&>(result) = widen(function, result.tile, orientation, unit, partial);
  result.bufferLimits.include(bufferLimits);
  function.eraseFromParent();

  // Counters are widened in the hot version alone, which keeps the build quick.
  if (hasLoops)
    optimizer.run(*result.function, partial ? "adce,early-cse,loop-mssa(licm)"
                                            : "adce,early-cse,loop-mssa(licm),loop(indvars)");
  return result;
}

} // namespace cruller::vectorizer
