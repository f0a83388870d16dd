#include "targets/nvptx/DoubleConstants.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

/// More would not stay in the cache of the constant bank.
constexpr unsigned mostConstants = 1024;

bool isSumOrProduct(const Instruction& operation) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&operation))
    return is_contained({Intrinsic::fma, Intrinsic::fmuladd}, call->getIntrinsicID());
  return is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                      operation.getOpcode());
}

/// The value of a scalar, or of all elements of a vector. An instruction holds only the upper half.
const APFloat* longDoubleIn(Value* operand) {
  const APFloat* value = nullptr;
  return operand->getType()->getScalarType()->isDoubleTy() &&
                 PatternMatch::match(operand, PatternMatch::m_APFloat(value)) &&
                 value->bitcastToAPInt().countr_zero() < 32
             ? value
             : nullptr;
}

GlobalVariable* addToBank(Module& module, Constant* value) {
  // Unless its value may come from outside, the code generator folds its loads.
  return new GlobalVariable(module, value->getType(), true, GlobalValue::InternalLinkage, value,
                            "__cruller_double", nullptr, GlobalValue::NotThreadLocal,
                            NVPTXAS::ADDRESS_SPACE_CONST, /*isExternallyInitialized=*/true);
}

} // namespace

void poolDoubleConstants(Module& module) {
  DenseMap<Constant*, GlobalVariable*> bank;
  auto pool = [&](Use& operand) {
    const APFloat* number = longDoubleIn(operand);
    if (!number || bank.size() == mostConstants) return;
    Constant* value = ConstantFP::get(module.getContext(), *number);
    GlobalVariable*& place = bank[value];
    if (!place) place = addToBank(module, value);
    IRBuilder<> builder(cast<Instruction>(operand.getUser()));
    Value* loaded = builder.CreateLoad(value->getType(), place);
    auto* vector = dyn_cast<VectorType>(operand->getType());
    operand = vector ? builder.CreateVectorSplat(vector->getElementCount(), loaded) : loaded;
  };
  for (Function& function : module)
    for (Instruction& operation : instructions(function))
      if (isSumOrProduct(operation)) for_each(operation.operands(), pool);
}

} // namespace cruller::nvptx
