#include "vectorizer/transform/Legalize.h"

#include "vectorizer/transform/Prepare.h"
#include "vectorizer/widen/Widen.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// Rebuilds a structure or an array from its scalars and vectors, which `leaf` makes from their
/// types and indices.
Value* mapLeaves(IRBuilderBase& builder, Type* whole,
                 function_ref<Value*(Type*, ArrayRef<unsigned>)> leaf) {
  Value* result = PoisonValue::get(whole);
  SmallVector<SmallVector<unsigned>> pending(1);
  while (!pending.empty()) {
    SmallVector<unsigned> path = pending.pop_back_val();
    Type* type = ExtractValueInst::getIndexedType(whole, path);
    if (!type->isAggregateType()) {
      Value* value = leaf(type, path);
      result = builder.CreateInsertValue(result, value, path);
      continue;
    }
    unsigned count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
    for (unsigned i : seq(count)) pending.emplace_back(path).push_back(i);
  }
  return result;
}

/// Returns what takes its place, or null if it is of no kind that can be split.
Value* splitAggregate(Instruction& instruction, Type* whole) {
  IRBuilder<> builder(&instruction);
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
    return mapLeaves(builder, whole, [&](Type* type, ArrayRef<unsigned> path) {
      PHINode* part = PHINode::Create(type, phi->getNumIncomingValues(), "", phi->getIterator());
      for (auto [from, value] : zip(phi->blocks(), phi->incoming_values()))
        part->addIncoming(IRBuilder<>(from->getTerminator()).CreateExtractValue(value, path), from);
      return part;
    });
  }
  if (!isa<SelectInst, FreezeInst, LoadInst, StoreInst>(instruction)) return nullptr;
  return mapLeaves(builder, whole, [&](Type* type, ArrayRef<unsigned> path) -> Value* {
    Instruction* part = instruction.clone();
    for (Use& operand : part->operands()) {
      if (operand->getType() == whole) {
        operand = builder.CreateExtractValue(operand, path);
      } else if (operand->getType()->isPointerTy()) {
        SmallVector<Value*> indices{builder.getInt32(0)};
        for (unsigned index : path) indices.push_back(builder.getInt32(index));
        operand = builder.CreateGEP(whole, operand, indices);
        setLoadStoreAlignment(part, Align(1));
      }
    }
    if (!isa<StoreInst>(part)) part->mutateType(type);
    builder.Insert(part);
    return isa<StoreInst>(part) ? static_cast<Value*>(PoisonValue::get(type)) : part;
  });
}

/// An integer such as i24 travels as a vector of bytes.
Value* accessBytes(Instruction& access, Type* integer) {
  IRBuilder<> builder(&access);
  unsigned size = access.getDataLayout().getTypeStoreSize(integer);
  Type *bytes = FixedVectorType::get(builder.getInt8Ty(), size),
       *rounded = builder.getIntNTy(8 * size);
  Value* address = getLoadStorePointerOperand(&access);
  if (isa<StoreInst>(access))
    return builder.CreateAlignedStore(
        builder.CreateBitCast(builder.CreateZExt(access.getOperand(0), rounded), bytes), address,
        Align(1), access.isVolatile());
  Value* loaded = builder.CreateAlignedLoad(bytes, address, Align(1), access.isVolatile());
  return builder.CreateTrunc(builder.CreateBitCast(loaded, rounded), integer);
}

} // namespace

void legalize(Function& function, passes::Optimizer& optimizer) {
  if (!findUnsupported(function)) return;
  for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
    bool accesses = isa<LoadInst, StoreInst>(instruction);
    Type* type = accesses ? getLoadStoreType(instruction) : instruction->getType();
    Value* replacement = nullptr;
    if (type->isAggregateType())
      replacement = splitAggregate(*instruction, type);
    else if (accesses && type->isIntegerTy() &&
             !is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()))
      replacement = accessBytes(*instruction, type);
    if (!replacement) continue;
    if (!instruction->use_empty()) instruction->replaceAllUsesWith(replacement);
    instruction->eraseFromParent();
  }
  optimizer.run(function, "instsimplify,adce");
  prepare(function, optimizer);
}

} // namespace cruller::vectorizer
