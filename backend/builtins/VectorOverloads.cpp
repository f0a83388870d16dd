#include "builtins/VectorOverloads.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

bool canWiden(const Instruction& instruction) {
  if (isa<ReturnInst>(instruction)) return true;
  if (!instruction.getType()->isIntegerTy() && !instruction.getType()->isFloatingPointTy())
    return false;
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return isTriviallyVectorizable(call->getIntrinsicID());
  return isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, CastInst, FreezeInst>(instruction);
}

Value* widenBody(IRBuilder<>& builder, Function& vector, Function& scalar, unsigned width) {
  DenseMap<Value*, Value*> widened;
  for (auto [narrow, wide] : zip(scalar.args(), vector.args())) widened[&narrow] = &wide;
  auto wide = [&](Value* value) {
    Value* known = widened.lookup_or(value, value);
    return known->getType()->isVectorTy() ? known : builder.CreateVectorSplat(width, known);
  };

  for (Instruction& instruction : drop_end(scalar.getEntryBlock())) {
    Type* type = FixedVectorType::get(instruction.getType(), width);
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      SmallVector<Value*> arguments;
      for (auto [i, argument] : enumerate(call->args())) {
        bool staysScalar = isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), i, nullptr);
        arguments.push_back(staysScalar ? argument.get() : wide(argument));
      }
      widened[call] = builder.CreateIntrinsic(type, call->getIntrinsicID(), arguments,
                                              dyn_cast<FPMathOperator>(call) ? call : nullptr);
    } else {
      Instruction* copy = instruction.clone();
      copy->mutateType(type);
      for (Use& operand : copy->operands()) operand = wide(operand);
      widened[&instruction] = builder.Insert(copy);
    }
  }
  return wide(scalar.getEntryBlock().getTerminator()->getOperand(0));
}

/// A pointer argument receives a second result, whose elements have type `stored`.
Value* callForEachElement(IRBuilder<>& builder, Function& vector, Function& scalar, unsigned width,
                          Type* stored) {
  Value* result = PoisonValue::get(vector.getReturnType());
  for (unsigned i = 0; i < width; ++i) {
    SmallVector<Value*> arguments;
    for (Value& argument : vector.args()) {
      if (argument.getType()->isVectorTy())
        arguments.push_back(builder.CreateExtractElement(&argument, i));
      else if (argument.getType()->isPointerTy())
        arguments.push_back(builder.CreateConstInBoundsGEP1_64(stored, &argument, i));
      else
        arguments.push_back(&argument);
    }
    CallInst* call = builder.CreateCall(&scalar, arguments);
    call->setCallingConv(scalar.getCallingConv());
    result = builder.CreateInsertElement(result, call, i);
  }
  return result;
}

} // namespace

bool isVectorOverloadOf(FunctionType* vector, FunctionType* scalar) {
  auto* result = dyn_cast<FixedVectorType>(vector->getReturnType());
  return result && equal(vector->subtypes(), scalar->subtypes(), [&](Type* wide, Type* narrow) {
           return wide == narrow || wide == result->getWithNewType(narrow);
         });
}

void deriveVectorOverload(Function& vector, Function& scalar, StringRef scalarSignature) {
  vector.setCallingConv(scalar.getCallingConv());
  vector.addFnAttrs(AttrBuilder(vector.getContext(), scalar.getAttributes().getFnAttrs()));
  IRBuilder<> builder(BasicBlock::Create(vector.getContext(), "", &vector));
  unsigned width = cast<FixedVectorType>(vector.getReturnType())->getNumElements();
  if (all_of(scalar.getEntryBlock(), canWiden)) {
    builder.CreateRet(widenBody(builder, vector, scalar, width));
  } else {
    bool storesInts = scalarSignature.rsplit(", ").second.starts_with("int");
    Type* stored = storesInts ? builder.getInt32Ty() : scalar.getReturnType();
    builder.CreateRet(callForEachElement(builder, vector, scalar, width, stored));
  }
}

} // namespace cruller::builtins
