#include "vectorizer/transform/SingleLane.h"

#include "vectorizer/Markers.h"
#include "vectorizer/analysis/Shapes.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

bool differsInEachLane(const Value* value, const Shapes& shapes) {
  constexpr int64_t smallStride = 2;
  Shape shape = shapes.of(value);
  return shape.isStrided() && !shape.isUniform() && std::abs(shape.stride()) <= smallStride;
}

bool admitsOneLane(Value* condition, bool holds, const Shapes& shapes) {
  Value *left, *right;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return admitsOneLane(left, holds, shapes) || admitsOneLane(right, holds, shapes);
  if (!match(condition, m_SpecificICmp(holds ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE, m_Value(left),
                                       m_Value(right))))
    return false;
  if (shapes.isUniform(left)) std::swap(left, right);
  return shapes.isUniform(right) && differsInEachLane(left, shapes);
}

bool isForOneLane(const BasicBlock* block, const Shapes& shapes) {
  const BasicBlock* from = block->getSinglePredecessor();
  if (!from || !shapes.diverges(from)) return false;
  auto* branch = cast<BranchInst>(from->getTerminator());
  return admitsOneLane(branch->getCondition(), branch->getSuccessor(0) == block, shapes);
}

} // namespace

void scalarizeSingleLanes(Function& function, Orientation orientation) {
  BlockOrder order(function);
  Shapes shapes(order, Axis::lanes(orientation.lanes));
  ArrayRef<BasicBlock*> blocks = order.blocks();
  for (size_t start = 0, end; start < blocks.size(); start = end) {
    end = start + 1;
    // A loop's exit collects lanes from several iterations.
    BasicBlock* entry = blocks[start];
    if (!isForOneLane(entry, shapes) || shapes.isJoin(entry)) continue;
    while (end < blocks.size() && order.indexOf(order.parentOf(blocks[end])) >= start) ++end;

    SmallVector<Use*> uses;
    for (BasicBlock* block : blocks.slice(start, end - start))
      for (Instruction& instruction : *block)
        for (Use& use : instruction.operands())
          if (auto* source = dyn_cast<Instruction>(use.get());
              source && order.indexOf(source->getParent()) < start && !shapes.isUniform(source) &&
              !source->getType()->isStructTy() && !(block == entry && isa<PHINode>(instruction)))
            uses.push_back(&use);

    IRBuilder<> builder(entry, entry->getFirstInsertionPt());
    DenseMap<Value*, Value*> inLane;
    for (Use* use : uses) {
      Value*& value = inLane[use->get()];
      if (!value) value = emit(builder, Marker::ActiveLane, use->get());
      use->set(value);
    }
  }
}

} // namespace cruller::vectorizer
