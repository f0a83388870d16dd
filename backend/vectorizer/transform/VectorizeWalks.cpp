#include "vectorizer/transform/VectorizeWalks.h"

#include "vectorizer/analysis/Accesses.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// LLVM's vectoriser leaves it on the loops that it makes, and passes over those that have it.
constexpr const char* vectorizedMetadata = "llvm.loop.isvectorized";

/// The order of a floating-point sum is part of its result.
bool mustKeepOrder(const PHINode& carried, const Loop& loop) {
  auto* next = dyn_cast<FPMathOperator>(carried.getIncomingValueForBlock(loop.getLoopLatch()));
  return next && is_contained(next->operands(), &carried) && !next->hasAllowReassoc();
}

SmallVector<Loop*> loopsOf(Function& function, passes::Optimizer& optimizer) {
  return to_vector(optimizer.analyses().getResult<LoopAnalysis>(function).getLoopsInPreorder());
}

size_t countMarked(ArrayRef<Loop*> loops) {
  return count_if(loops, [](Loop* l) { return getBooleanLoopAttribute(l, vectorizedMetadata); });
}

} // namespace

bool isWalk(const Loop& loop) {
  if (!loop.isInnermost() || !loop.getExitingBlock() || !loop.getLoopLatch() ||
      any_of(loop.getHeader()->phis(), [&](PHINode& phi) { return mustKeepOrder(phi, loop); }))
    return false;
  bool moves = false;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block) {
      if (instruction.getType()->isVectorTy()) return false;
      if (!isa<LoadInst, StoreInst>(instruction)) continue;
      std::optional<int64_t> step = stepIn(loop, instruction);
      int64_t size = block->getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
      if (!step || (*step != 0 && std::abs(*step) != size)) return false;
      moves |= *step != 0;
    }
  return moves;
}

bool vectorizeWalks(Function& function, passes::Optimizer& optimizer) {
  SmallVector<Loop*> others = loopsOf(function, optimizer);
  if (none_of(others, [](Loop* loop) { return isWalk(*loop); })) return false;
  erase_if(others, [](Loop* loop) { return isWalk(*loop); });
  for (Loop* loop : others) addStringMetadataToLoop(loop, vectorizedMetadata, 1);

  optimizer.run(function, "loop(indvars),loop-vectorize");
  return countMarked(loopsOf(function, optimizer)) > others.size();
}

} // namespace cruller::vectorizer
