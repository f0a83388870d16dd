#include "passes/Spaces.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cruller::passes {
namespace {

constexpr StringLiteral queryName = "__cruller_space_of";

bool isGeneric(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == Generic;
}

/// Computes a pointer's space beside the pointer itself, from the casts that it came from. Only for
/// one that was loaded or passed in is there still a query.
class SpaceTracer {
public:
  Value* spaceOf(Value* pointer) {
    while (isa<GEPOperator, FreezeInst>(pointer)) pointer = cast<User>(pointer)->getOperand(0);
    if (Value* known = spaces_.lookup(pointer)) return known;
    Value* space = trace(pointer);
    return spaces_[pointer] = space;
  }

private:
  Value* trace(Value* pointer) {
    IRBuilder<> builder(pointer->getContext());
    if (auto* cast = dyn_cast<AddrSpaceCastOperator>(pointer))
      return builder.getInt32(cast->getSrcAddressSpace());
    // Null, or an address that is written as a number.
    if (isa<llvm::Constant>(pointer)) return builder.getInt32(Global);
    if (auto* parameter = dyn_cast<Argument>(pointer)) {
      builder.SetInsertPointPastAllocas(parameter->getParent());
      return emitSpaceQuery(builder, pointer);
    }

    builder.SetInsertPoint(*cast<Instruction>(pointer)->getInsertionPointAfterDef());
    if (auto* choice = dyn_cast<SelectInst>(pointer)) {
      Value* ifTrue = spaceOf(choice->getTrueValue());
      return builder.CreateSelect(choice->getCondition(), ifTrue, spaceOf(choice->getFalseValue()));
    }
    auto* phi = dyn_cast<PHINode>(pointer);
    if (!phi) return emitSpaceQuery(builder, pointer);
    builder.SetInsertPoint(phi);
    PHINode* space = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
    spaces_[phi] = space;
    for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
      space->addIncoming(spaceOf(incoming), block);
    return space;
  }

  DenseMap<Value*, Value*> spaces_;
};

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

SmallVector<Instruction*> queriesIn(Function& function) {
  return to_vector(make_pointer_range(make_filter_range(instructions(function), isSpaceQuery)));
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
  for (Instruction& instruction : instructions(function)) {
    foldNullCasts(instruction);
    hasGenerics |= any_of(instruction.operands(), isGeneric);
  }
  if (!hasGenerics) return;

  // In unreachable code an address may be computed from itself.
  removeUnreachableBlocks(function);
  SpaceTracer tracer;
  for (Instruction* query : queriesIn(function))
    replace(*query, tracer.spaceOf(query->getOperand(0)));

  InferAddressSpacesPass(Generic).run(function, optimizer.analyses());
  for (Instruction& instruction : instructions(function)) stripCastFromAddress(instruction);
  optimizer.run(function, "instsimplify,sroa");
}

void lowerSpaceQueries(Function& function, SpaceTest pointsInto) {
  for (Instruction* query : queriesIn(function)) {
    IRBuilder<> builder(query);
    Value* answer = builder.getInt32(Global);
    for (AddressSpace space : {Private, Local})
      answer = builder.CreateSelect(pointsInto(builder, query->getOperand(0), space),
                                    builder.getInt32(space), answer);
    replace(*query, answer);
  }
}

Value* liesWithin(IRBuilderBase& builder, Value* pointer, Value* start, Value* size) {
  Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreateICmpULE(
      builder.CreateSub(address, builder.CreatePtrToInt(start, builder.getInt64Ty())), size);
}

} // namespace cruller::passes
