#include "targets/nvptx/HardwareMath.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <numbers>

using namespace llvm;

namespace cruller::nvptx {
namespace {

using namespace Intrinsic;

/// Makes the result for one element. `y` is null for a function of one argument.
using Recipe = Value* (*)(IRBuilderBase & builder, Value* x, Value* y);

template <ID instruction>
Value* apply(IRBuilderBase& builder, Value* x, Value* y = nullptr) {
  SmallVector<Value*, 2> operands{x};
  if (y) operands.push_back(y);
  return builder.CreateIntrinsic(builder.getFloatTy(), instruction, operands);
}

Value* times(IRBuilderBase& builder, Value* x, double factor) {
  return builder.CreateFMul(x, ConstantFP::get(x->getType(), factor));
}

constexpr double log2Of10 = std::numbers::ln10 / std::numbers::ln2;

/// The variants that flush subnormals are a single instruction; the others scale around it.
template <ID power, ID logarithm>
Recipe transcendental(StringRef name) {
#define RECIPE(result) +[](IRBuilderBase& b, Value* x, Value*) -> Value* { return result; }
  return StringSwitch<Recipe>(name)
      .Case("sin", apply<nvvm_sin_approx_f>)
      .Case("cos", apply<nvvm_cos_approx_f>)
      .Case("exp2", apply<power>)
      .Case("exp", RECIPE(apply<power>(b, times(b, x, std::numbers::log2e))))
      .Case("exp10", RECIPE(apply<power>(b, times(b, x, log2Of10))))
      .Case("log2", apply<logarithm>)
      .Case("log", RECIPE(times(b, apply<logarithm>(b, x), std::numbers::ln2)))
      .Case("log10", RECIPE(times(b, apply<logarithm>(b, x), 1 / log2Of10)))
      .Default(nullptr);
#undef RECIPE
}

Value* nativeTan(IRBuilderBase& builder, Value* x, Value*) {
  return apply<nvvm_div_approx_ftz_f>(builder, apply<nvvm_sin_approx_f>(builder, x),
                                      apply<nvvm_cos_approx_f>(builder, x));
}

Value* nativePower(IRBuilderBase& builder, Value* x, Value* y) {
  return apply<nvvm_ex2_approx_ftz>(
      builder, builder.CreateFMul(y, apply<nvvm_lg2_approx_ftz_f>(builder, x)));
}

Recipe recipeFor(StringRef name, const FPMathOperator& call) {
  if (name.consume_front("native_"))
    return StringSwitch<Recipe>(name)
        .Case("sqrt", apply<nvvm_sqrt_approx_ftz_f>)
        .Case("rsqrt", apply<nvvm_rsqrt_approx_ftz_f>)
        .Case("recip", apply<nvvm_rcp_approx_ftz_f>)
        .Case("divide", apply<nvvm_div_approx_ftz_f>)
        .Case("tan", nativeTan)
        .Case("powr", nativePower)
        .Default(transcendental<nvvm_ex2_approx_ftz, nvvm_lg2_approx_ftz_f>(name));
  // These are off by 2 ulp at most. Clang marks the square roots that need not be exact.
  if (name == "half_sqrt" || (name == "sqrt" && call.getFPAccuracy() > 0))
    return apply<nvvm_sqrt_approx_f>;
  if (name == "rsqrt" || name == "half_rsqrt") return apply<nvvm_rsqrt_approx_f>;
  if (name == "exp2" || name == "half_exp2") return apply<nvvm_ex2_approx>;
  // The specification's bounds for -cl-unsafe-math-optimizations are those of these instructions,
  // but it relaxes none for log10.
  if (call.hasApproxFunc() && name != "log10")
    return transcendental<nvvm_ex2_approx, nvvm_lg2_approx_f>(name);
  return nullptr;
}

template <bool isSigned>
Value* absoluteDifference(IRBuilderBase& builder, Value* x, Value* y) {
  auto wide = [&](Value* value) {
    return builder.CreateIntCast(value, builder.getInt32Ty(), isSigned);
  };
  Value* difference = builder.CreateIntrinsic(isSigned ? nvvm_sad_i : nvvm_sad_ui,
                                              {wide(x), wide(y), builder.getInt32(0)});
  return builder.CreateTrunc(difference, x->getType());
}

Recipe recipeFor(const CallInst& call) {
  StringRef symbol = call.getCalledFunction()->getName(), name = builtins::nameOf(symbol);
  if (call.getType()->getScalarType()->isFloatTy())
    return recipeFor(name, cast<FPMathOperator>(call));
  if (name != "abs_diff" || call.getType()->getScalarSizeInBits() > 32) return nullptr;
  bool isUnsigned = StringRef(builtins::scalarSignatureOf(symbol)).contains("unsigned");
  return isUnsigned ? absoluteDifference<false> : absoluteDifference<true>;
}

void replace(Instruction& operation, unsigned operandCount, Recipe recipe) {
  IRBuilder<> builder(&operation);
  Value* x = operation.getOperand(0);
  Value* y = operandCount > 1 ? operation.getOperand(1) : nullptr;
  Value* result = PoisonValue::get(operation.getType());
  if (auto* vector = dyn_cast<FixedVectorType>(operation.getType())) {
    for (uint64_t i = 0; i < vector->getNumElements(); ++i) {
      Value* element = recipe(builder, builder.CreateExtractElement(x, i),
                              y ? builder.CreateExtractElement(y, i) : nullptr);
      result = builder.CreateInsertElement(result, element, i);
    }
  } else {
    result = recipe(builder, x, y);
  }
  operation.replaceAllUsesWith(result);
  operation.eraseFromParent();
}

} // namespace

void useHardwareFunctions(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(builtins::builtinAttribute)) continue;
    for (User* user : make_early_inc_range(function.users()))
      if (auto* call = dyn_cast<CallInst>(user))
        if (Recipe recipe = recipeFor(*call)) replace(*call, call->arg_size(), recipe);
  }
}

void useHardwareDivision(Module& module) {
  for (Function& function : module) {
    bool flushes = function.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
    for (Instruction& division : make_early_inc_range(instructions(function)))
      // With fast math LLVM chooses a faster instruction still.
      if (division.getOpcode() == Instruction::FDiv &&
          division.getType()->getScalarType()->isFloatTy() &&
          cast<FPMathOperator>(division).getFPAccuracy() >= 2 && !division.hasApproxFunc())
        replace(division, 2, flushes ? apply<nvvm_div_full_ftz> : apply<nvvm_div_full>);
  }
}

} // namespace cruller::nvptx
