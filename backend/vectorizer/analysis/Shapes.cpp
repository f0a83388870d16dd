#include "vectorizer/analysis/Shapes.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"

#include <map>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::vectorizer {

bool actsPerItem(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, AllocaInst>(instruction)) return true;
  if (isa<LoadInst, StoreInst>(instruction)) return instruction.isAtomic();
  return isa<CallInst>(instruction) &&
         (instruction.mayWriteToMemory() || instruction.getType()->isVoidTy()) &&
         !markerOf(&instruction) && !passes::isMeeting(passes::primitiveOf(&instruction));
}

Shapes::Shapes(const BlockOrder& order, Axis axis, Control control)
    : order(order), axis(axis),
      trusts(!order.blocks().front()->getParent()->hasFnAttribute(anyBufferSizeAttribute)) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BasicBlock* block : order.blocks()) {
      for (const Instruction& instruction : *block) {
        if (instruction.getType()->isVoidTy()) continue;
        Shape old = shapes.lookup(&instruction);
        if (old.isVarying()) continue;
        Shape now = old.meet(compute(instruction));
        if (!trusts && now.isStrided() && !now.isExact()) now = Shape::varying();
        shapes[&instruction] = now;
        changed |= now != old;
      }

      const Instruction* end = block->getTerminator();
      if (control == Control::AsWritten && end->getNumSuccessors() > 1 &&
          !isUniform(end->getOperand(0)) && divergent.insert(block).second) {
        followPathsFrom(block);
        changed = true;
      }
    }
    changed &= !order.loops().empty();
  }
}

Shape Shapes::of(const Value* value) const {
  Shape shape = isa<Instruction>(value) ? shapes.lookup(value) : Shape();
  return shape.isKnown() ? shape : Shape::uniform();
}

Shape Shapes::compute(const Instruction& instruction) const {
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    if (isJoin(phi->getParent())) return Shape::varying();
    Shape shape;
    for (const Value* incoming : phi->incoming_values())
      if (!isa<UndefValue>(incoming))
        shape = shape.meet(isa<Instruction>(incoming) ? shapes.lookup(incoming) : Shape::uniform());
    return shape;
  }

  if (auto* call = dyn_cast<CallInst>(&instruction))
    if (std::optional<Shape> shape = ofSource(*call)) return *shape;
  if (actsPerItem(instruction)) return Shape::varying();
  // A tile reads at one instant, but a group does not.
  if (axis.kind == Axis::Group && instruction.isVolatile()) return Shape::varying();

  if (all_of(instruction.operands(), [&](const Value* operand) { return isUniform(operand); }))
    return Shape::uniform();
  return propagate(instruction, [&](const Value* value) { return of(value); });
}

std::optional<Shape> Shapes::ofSource(const CallInst& call) const {
  std::optional<Primitive> primitive = passes::primitiveOf(&call);
  if (primitive == Primitive::GlobalId || primitive == Primitive::LocalId) {
    if (axis.kind == Axis::Group) return Shape::varying();
    return Shape::strided(passes::dimensionOf(&call) == axis.dimension ? 1 : 0);
  }
  // Each row of a tile is one sub-group.
  if (passes::isShuffle(primitive)) {
    bool readsOneLane = axis.kind == Axis::Lanes && isUniform(call.getArgOperand(2));
    if (readsOneLane) return Shape::uniform();
    if (axis.kind == Axis::Rows) return std::nullopt;
    return isUniform(call.getArgOperand(1)) ? Shape::uniform() : Shape::varying();
  }
  if (passes::seesSubGroup(primitive)) {
    if (axis.kind == Axis::Group) return Shape::varying();
    if (axis.kind == Axis::Lanes) return Shape::strided(primitive == Primitive::SubGroupLocalId);
  }

  std::optional<Marker> marker = markerOf(&call);
  if (!marker) return std::nullopt;
  bool alongLanes = axis.kind == Axis::Lanes;
  switch (*marker) {
  case Marker::ItemIndex: return alongLanes ? Shape::strided(1) : Shape::varying();
  case Marker::Present: return axis.kind == Axis::Rows ? Shape::uniform() : Shape::varying();
  case Marker::FirstLane:
  case Marker::LastLane:
  case Marker::ActiveLane:
  case Marker::Any: return alongLanes ? Shape::uniform() : of(call.getArgOperand(0));
  case Marker::FirstRow: return alongLanes ? of(call.getArgOperand(0)) : Shape::uniform();
  default: return Shape::uniform();
  }
}

// Sends a label down each edge of the branch, in block order. Where two labels meet is a join,
// which sends on a label of its own. Once one is left, all work-items are together again.
void Shapes::followPathsFrom(const BasicBlock* branch) {
  // Block i is at position 2i; the back edge of a loop leads to the position after its latch.
  std::map<unsigned, unsigned> pending;
  unsigned labels = 0;
  auto send = [&](const BasicBlock* from, const BasicBlock* to, unsigned label) {
    unsigned position = 2 * order.indexOf(to);
    if (order.indexOf(to) <= order.indexOf(from)) {
      if (!order.loops().getLoopFor(to)->contains(branch)) return;
      position = 2 * order.indexOf(from) + 1;
    }
    auto [entry, isFirst] = pending.try_emplace(position, label);
    if (isFirst || entry->second == label) return;
    entry->second = labels++;
    joins.insert(to);
  };

  for (const BasicBlock* successor : successors(branch)) send(branch, successor, labels++);
  while (pending.size() > 1) {
    auto [position, label] = *pending.begin();
    pending.erase(pending.begin());
    const BasicBlock* block = order.blocks()[position / 2];
    if (position % 2 == 0) {
      partial.insert(block);
      for (const BasicBlock* successor : successors(block)) send(block, successor, label);
      continue;
    }

    // Some go round again while others wait outside.
    const Loop* loop = order.loops().getLoopFor(block);
    divergentLoops.insert(loop);
    partial.insert_range(loop->blocks());
    SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    for (const BasicBlock* exit : exits) {
      joins.insert(exit);
      pending[2 * order.indexOf(exit)] = labels++;
    }
  }
}

} // namespace cruller::vectorizer
