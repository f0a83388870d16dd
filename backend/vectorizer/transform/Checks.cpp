#include "vectorizer/transform/Checks.h"

#include "vectorizer/Markers.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

Instruction* ifLater(Value* value, const Instruction& place) {
  auto* instruction = dyn_cast<Instruction>(value);
  bool isEarlier = instruction && instruction->getParent() == place.getParent() &&
                   instruction->comesBefore(&place);
  return isEarlier ? nullptr : instruction;
}

void hoist(Value* value, Instruction& place) {
  if (Instruction* instruction = ifLater(value, place)) {
    for (Value* operand : instruction->operands()) hoist(operand, place);
    instruction->moveBefore(place.getIterator());
  }
}

} // namespace

bool CheckBuilder::place(Instruction& user, ArrayRef<Value*> operands) {
  if (!isPastHorizon(user)) {
    SetInsertPoint(&user);
    return true;
  }
  Instruction& early =
      horizon.getParent()->isEntryBlock() ? horizon : order.blocks().front()->back();
  if (!all_of(operands, [&](Value* v) { return canMove(v, early, deepestChain); })) return false;
  for (Value* operand : operands) hoist(operand, early);
  SetInsertPoint(&early);
  return true;
}

bool CheckBuilder::canMove(Value* value, const Instruction& place, unsigned depth) const {
  Instruction* instruction = ifLater(value, place);
  return !instruction ||
         (depth > 0 && !pinned.contains(instruction) && !instruction->mayReadFromMemory() &&
          isSafeToSpeculativelyExecute(instruction) &&
          all_of(instruction->operands(), [&](Value* v) { return canMove(v, place, depth - 1); }));
}

void CheckBuilder::require(Value* condition) { emit(*this, Marker::Require, condition); }

bool CheckBuilder::canCheckLinear(const Value* value, unsigned depth) const {
  if (shapes.of(value).isExact()) return true;
  auto* instruction = cast<Instruction>(value);
  return depth > 0 && isa<BinaryOperator, CastInst>(instruction) &&
         value->getType()->isIntegerTy() &&
         all_of(instruction->operands(), [&](Value* v) { return canCheckLinear(v, depth - 1); });
}

std::pair<Value*, Value*> CheckBuilder::requireLinear(Value* value, bool isSigned) {
  requireExact(value);
  Value* low = emit(*this, Marker::FirstLane, value);
  Value* high = emit(*this, Marker::LastLane, value);
  if (shapes.of(value).stride() < 0) std::swap(low, high);
  require(isSigned ? CreateICmpSLE(low, high) : CreateICmpULE(low, high));
  return {low, high};
}

// Each step on the way is checked, since two wraps could cancel in the last lane alone.
void CheckBuilder::requireExact(Value* value) {
  Shape shape = shapes.of(value);
  if (shape.isExact()) return;
  for (Value* operand : cast<Instruction>(value)->operands()) requireExact(operand);
  Value* steps = CreateSub(emit(*this, Marker::Width), getInt64(1));
  Value* span = CreateTrunc(CreateMul(steps, getInt64(shape.stride())), value->getType());
  Value* expected = CreateAdd(emit(*this, Marker::FirstLane, value), span);
  require(CreateICmpEQ(expected, emit(*this, Marker::LastLane, value)));
}

} // namespace cruller::vectorizer
