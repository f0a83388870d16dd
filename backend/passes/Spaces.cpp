#include "passes/Spaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace cruller::passes {
namespace {

constexpr StringLiteral queryName = "__cruller_space_of";

bool isGeneric(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == Generic;
}

/// The one named space that all the pointer's origins lie in, if there is one.
std::optional<unsigned> originOf(Value* pointer) {
  std::optional<unsigned> found;
  SetVector<Value*> reached;
  reached.insert(pointer);
  for (size_t i = 0; i < reached.size(); ++i) {
    Value* value = reached[i];
    if (isa<ConstantPointerNull, UndefValue>(value)) continue;
    if (!isGeneric(value)) {
      const unsigned space = value->getType()->getPointerAddressSpace();
      if (found.value_or(space) != space) return std::nullopt;
      found = space;
    } else if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst, FreezeInst>(value)) {
      for (Value* operand : cast<User>(value)->operands())
        if (operand->getType()->isPointerTy()) reached.insert(operand);
    } else {
      return std::nullopt;
    }
  }
  return found.value_or(Global);
}

/// Clang spells a named space's null pointer as a cast of the generic one, which LLVM does not
/// fold.
void foldNullCasts(Instruction& instruction) {
  for (Use& operand : instruction.operands())
    if (isa<ConstantExpr>(operand) && operand->getType()->isPointerTy() &&
        isa<ConstantPointerNull>(operand->stripPointerCasts()))
      operand = Constant::getNullValue(operand->getType());
}

/// LLVM infers the address of a volatile access too, but then casts it back.
void stripCastFromAddress(Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access)) return;
  Use& address = access.getOperandUse(isa<StoreInst>(access) ? 1 : 0);
  if (auto* cast = dyn_cast<AddrSpaceCastOperator>(address); cast && isGeneric(cast))
    address = cast->getPointerOperand();
}

void replace(Instruction& query, Value* answer) {
  query.replaceAllUsesWith(answer);
  query.eraseFromParent();
}

} // namespace

Value* emitSpaceQuery(IRBuilderBase& builder, Value* pointer) {
  auto* query = cast<Function>(
      builder.GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(queryName, builder.getInt32Ty(), builder.getPtrTy(Generic))
          .getCallee());
  query->setDoesNotAccessMemory();
  query->setDoesNotThrow();
  query->setWillReturn();
  query->setSpeculatable();
  return builder.CreateCall(query, pointer);
}

bool isSpaceQuery(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == queryName;
}

void inferSpaces(Function& function, Optimizer& optimizer) {
  bool hasGenerics = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    foldNullCasts(instruction);
    hasGenerics |= any_of(instruction.operands(), isGeneric);
    if (isSpaceQuery(instruction))
      if (std::optional<unsigned> space = originOf(instruction.getOperand(0)))
        replace(instruction, ConstantInt::get(instruction.getType(), *space));
  }
  if (!hasGenerics) return;

  InferAddressSpacesPass(Generic).run(function, optimizer.analyses());
  for (Instruction& instruction : instructions(function)) stripCastFromAddress(instruction);
  optimizer.run(function, "instsimplify,sroa");
}

void lowerSpaceQueries(Function& function, SpaceTest pointsInto) {
  for (Instruction& query : make_early_inc_range(instructions(function))) {
    if (!isSpaceQuery(query)) continue;
    IRBuilder<> builder(&query);
    Value* answer = builder.getInt32(Global);
    for (AddressSpace space : {Private, Local})
      answer = builder.CreateSelect(pointsInto(builder, query.getOperand(0), space),
                                    builder.getInt32(space), answer);
    replace(query, answer);
  }
}

Value* liesWithin(IRBuilderBase& builder, Value* pointer, Value* start, Value* size) {
  Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreateICmpULE(
      builder.CreateSub(address, builder.CreatePtrToInt(start, builder.getInt64Ty())), size);
}

} // namespace cruller::passes
