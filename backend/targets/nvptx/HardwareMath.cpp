#include "targets/nvptx/HardwareMath.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "passes/CallGraph.h"
#include "targets/nvptx/Elementwise.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>
#include <numbers>

using namespace llvm;

namespace cruller::nvptx {
namespace {

using namespace Intrinsic;

using Recipe = Value* (*)(IRBuilderBase & builder, Value* x, Value* y);

template <ID instruction>
Value* apply(IRBuilderBase& builder, Value* x, Value* y = nullptr) {
  SmallVector<Value*, 2> operands{x};
  if (y) operands.push_back(y);
  return builder.CreateIntrinsic(builder.getFloatTy(), instruction, operands);
}

Value* number(Value* like, double value) {
  return ConstantFP::get(like->getType(), static_cast<float>(value));
}

Value* times(IRBuilderBase& builder, Value* x, double factor) {
  return builder.CreateFMul(x, number(x, factor));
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

/// base^x, as 2^n times the instruction's result for the rest, which is found to twice a float's
/// precision. n stays among the exponents of normal numbers, and beyond them the rest grows.
Value* exponential(IRBuilderBase& builder, Value* x, double log2OfBase) {
  constexpr float bias = 127, rounder = 0x1.8p23F + bias;
  // Rounded down, so that an infinite x meets no infinity of the other sign.
  const float nearest = static_cast<float>(log2OfBase);
  const float high = nearest < log2OfBase ? nearest : std::nextafter(nearest, 0.0F);
  Value* rounded = builder.CreateFMA(x, number(x, high), number(x, rounder));
  rounded = builder.CreateMinNum(builder.CreateMaxNum(rounded, number(x, rounder + 1 - bias)),
                                 number(x, rounder + bias));
  Value* rest =
      builder.CreateFMA(x, number(x, high), builder.CreateFSub(number(x, rounder), rounded));
  rest = builder.CreateFMA(x, number(x, log2OfBase - high), rest);
  Value* scale = builder.CreateShl(builder.CreateBitCast(rounded, builder.getInt32Ty()), 23);
  return builder.CreateFMul(apply<nvvm_ex2_approx_ftz>(builder, rest),
                            builder.CreateBitCast(scale, x->getType()));
}

Value* preciseExp(IRBuilderBase& builder, Value* x, Value*) {
  return exponential(builder, x, std::numbers::log2e);
}

Value* preciseExp10(IRBuilderBase& builder, Value* x, Value*) {
  return exponential(builder, x, log2Of10);
}

/// A polynomial near zero, and beyond that 1 - 2 / (exp(2 |x|) + 1).
Value* preciseTanh(IRBuilderBase& builder, Value* x, Value*) {
  Value* size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value* square = builder.CreateFMul(x, x);
  Value* sum = number(x, 0x1.f1ec3cp-7);
  for (double coefficient : {-0x1.a98ebp-5, 0x1.108d2ap-3, -0x1.5552bcp-2, 0.0})
    sum = builder.CreateFMA(sum, square, number(x, coefficient));
  Value* near = builder.CreateFMA(sum, x, x);

  Value* power = apply<nvvm_ex2_approx_ftz>(builder, times(builder, size, 2 * std::numbers::log2e));
  Value* inverse = apply<nvvm_rcp_approx_ftz_f>(builder, builder.CreateFAdd(power, number(x, 1)));
  Value* far = builder.CreateCopySign(builder.CreateFMA(inverse, number(x, -2), number(x, 1)), x);
  return builder.CreateSelect(builder.CreateFCmpOGE(size, number(x, 0.625)), far, near);
}

/// The instructions' estimate, and one step of Newton's.
Value* preciseCbrt(IRBuilderBase& builder, Value* x, Value*) {
  Value* size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value* root = apply<nvvm_ex2_approx_ftz>(
      builder, times(builder, apply<nvvm_lg2_approx_f>(builder, size), 1.0 / 3));
  Value* inverse = apply<nvvm_rcp_approx_ftz_f>(builder, builder.CreateFMul(root, root));
  Value* error = builder.CreateFMA(size, inverse, builder.CreateFNeg(root));
  root = builder.CreateFMA(error, number(x, 1.0 / 3), root);
  Value* isOwnRoot = builder.CreateFCmpOEQ(builder.CreateFAdd(x, x), x);
  return builder.CreateSelect(isOwnRoot, x, builder.CreateCopySign(root, x));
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
    if (Recipe recipe = transcendental<nvvm_ex2_approx, nvvm_lg2_approx_f>(name)) return recipe;
  name.consume_front("half_");
  return StringSwitch<Recipe>(name)
      .Case("exp", preciseExp)
      .Case("exp10", preciseExp10)
      .Case("tanh", preciseTanh)
      .Case("cbrt", preciseCbrt)
      .Default(nullptr);
}

/// The library divides and takes roots exactly. These functions stay within their bounds with
/// instructions that are off by 2 ulp.
bool hasErrorToSpare(const Function& function) {
  constexpr StringLiteral names[] = {"acos", "acosh",    "acospi",  "asin",  "asinh",  "asinpi",
                                     "atan", "atan2",    "atan2pi", "atanh", "atanpi", "log1p",
                                     "cosh", "distance", "erfc",    "hypot", "length", "normalize",
                                     "pow",  "pown",     "powr",    "rootn", "sinh",   "smoothstep",
                                     "tan",  "tanpi",    "tgamma"};
  StringRef name = builtins::nameOf(function.getName());
  return is_contained(names, name) || name.starts_with("fast_") || name.starts_with("half_") ||
         name.starts_with("__pixel_");
}

void approximate(Function& function) {
  using namespace PatternMatch;
  for (Instruction& operation : make_early_inc_range(instructions(function))) {
    if (!operation.getType()->getScalarType()->isFloatTy()) continue;
    Value* square = nullptr;
    if (match(&operation, m_Sqrt(m_Value()))) {
      replaceEachElement(operation, 1, apply<nvvm_sqrt_approx_f>);
    } else if (match(&operation,
                     m_FDiv(m_FPOne(), m_Intrinsic<nvvm_sqrt_approx_f>(m_Value(square))))) {
      operation.setOperand(0, square);
      replaceEachElement(operation, 1, apply<nvvm_rsqrt_approx_f>);
    } else if (operation.getOpcode() == Instruction::FDiv) {
      operation.setMetadata(LLVMContext::MD_fpmath,
                            MDBuilder(function.getContext()).createFPMath(2));
    }
  }
}

} // namespace

void useHardwareFunctions(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(builtins::builtinAttribute)) continue;
    for (Function* part : passes::reachableFrom(function))
      if (hasErrorToSpare(*part)) approximate(*part);
    for (User* user : make_early_inc_range(function.users()))
      if (auto* call = dyn_cast<CallInst>(user);
          call && call->getType()->getScalarType()->isFloatTy())
        if (Recipe recipe =
                recipeFor(builtins::nameOf(function.getName()), cast<FPMathOperator>(*call)))
          replaceEachElement(*call, call->arg_size(), recipe);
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
        replaceEachElement(division, 2, flushes ? apply<nvvm_div_full_ftz> : apply<nvvm_div_full>);
  }
}

} // namespace cruller::nvptx
