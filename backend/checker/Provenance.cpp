#include "checker/Provenance.h"

#include "passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::checker {
namespace {

/// The pointer that an integer is, but for an offset or for rounding. Null if there is no one such.
Value* pointerBehind(Value* integer, unsigned depth = 6) {
  Value *left = nullptr, *right = nullptr;
  if (match(integer, m_PtrToInt(m_Value(left)))) return left;
  if (depth-- == 0) return nullptr;
  if (match(integer, m_And(m_Value(left), m_Negative())) ||
      match(integer, m_Sub(m_Value(left), m_ConstantInt())))
    return pointerBehind(left, depth);
  if (!match(integer, m_Add(m_Value(left), m_Value(right)))) return nullptr;
  left = pointerBehind(left, depth);
  right = pointerBehind(right, depth);
  return left && right ? nullptr : left ? left : right;
}

/// Whether the kernel has computed this integer from any pointer.
bool isMadeFromPointer(Value* integer) {
  SetVector<Value*> terms;
  terms.insert(integer);
  for (size_t i = 0; i < terms.size(); ++i) {
    if (isa<PtrToIntOperator>(terms[i])) return true;
    if (isa<BinaryOperator, CastInst, PHINode, SelectInst>(terms[i]))
      terms.insert_range(cast<User>(terms[i])->operand_values());
  }
  return false;
}

} // namespace

Value* sharedObject(IRBuilderBase& builder, Value* item, unsigned index) {
  Value* objects =
      loadUnchecked(builder, builder.getPtrTy(), item, offsetof(checked::Item, objects));
  return loadUnchecked(builder, builder.getPtrTy(), objects, index * sizeof(checked::Object*));
}

Value* Provenance::objectFor(Value* pointer, unsigned traits) {
  auto note = [&](Variable& variable) {
    variable.isRead |= (traits & checked::Reads) != 0;
    variable.isWritten |= (traits & checked::Writes) != 0;
  };
  SmallVector<const Value*> starts;
  getUnderlyingObjects(pointer, starts, nullptr, /*MaxLookup=*/0);
  for (const Value* start : starts)
    if (auto root = roots_.find(start); root != roots_.end())
      note(emitter_.tables.variables[root->second]);
    else if (!isa<AllocaInst, CallInst>(start) &&
             pointer->getType()->getPointerAddressSpace() != passes::Private)
      for_each(emitter_.tables.variables, note);
  return objectOf(pointer);
}

Value* Provenance::objectOf(Value* pointer) {
  while (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer))
    pointer = cast<User>(pointer)->getOperand(0);
  if (Value* known = objects_.lookup(pointer)) return known;
  Value* object = findObject(pointer);
  return objects_[pointer] = object;
}

Value* Provenance::findObject(Value* pointer) {
  IRBuilderBase& builder = emitter_.builder;
  if (auto root = roots_.find(pointer); root != roots_.end())
    return sharedObject(emitter_.prologue, emitter_.item, root->second);
  if (passes::primitiveOf(pointer)) return sharedObject(emitter_.prologue, emitter_.item, driver_);
  if (auto* variable = dyn_cast<AllocaInst>(pointer)) return privates_.makeObject(*variable);
  auto* instruction = dyn_cast<Instruction>(pointer);
  if (!instruction) return ConstantPointerNull::get(builder.getPtrTy());
  if (isa<IntToPtrInst>(pointer))
    if (Value* original = pointerBehind(instruction->getOperand(0))) return objectOf(original);

  IRBuilderBase::InsertPointGuard guard(builder);
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    builder.SetInsertPoint(phi);
    PHINode* object = builder.CreatePHI(builder.getPtrTy(), phi->getNumOperands());
    objects_[phi] = object;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      object->addIncoming(objectOf(value), block);
    return object;
  }
  builder.SetInsertPoint(instruction->getNextNode());
  if (auto* choice = dyn_cast<SelectInst>(pointer))
    return builder.CreateSelect(choice->getCondition(), objectOf(choice->getTrueValue()),
                                objectOf(choice->getFalseValue()));
  const bool mayBeHosts =
      !isa<IntToPtrInst>(pointer) || !isMadeFromPointer(instruction->getOperand(0));
  return emitter_.hook("recall", {pointer, builder.getInt1(mayBeHosts)}, builder.getPtrTy());
}

void Provenance::remember(Value* pointer) {
  if (pointer->getType()->isPointerTy()) emitter_.hook("remember", {objectOf(pointer), pointer});
}

uint64_t Provenance::elementSizeAt(Value* pointer) const {
  if (auto* variable = dyn_cast<AllocaInst>(pointer))
    return elementSizeOf(variable->getAllocatedType(), emitter_.layout);
  auto root = roots_.find(pointer);
  return root == roots_.end() ? 0 : emitter_.tables.variables[root->second].elementSize;
}

} // namespace cruller::checker
