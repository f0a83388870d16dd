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
  return builder.CreateIntrinsic(x->getType(), instruction, operands);
}

Value* times(IRBuilderBase& builder, Value* x, double factor) {
  return builder.CreateFMul(x, ConstantFP::get(x->getType(), static_cast<float>(factor)));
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
  const Type* type = call.getType()->getScalarType();
  if (type->isDoubleTy() && name == "rsqrt") return apply<nvvm_rsqrt_approx_d>;
  if (!type->isFloatTy()) return nullptr;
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
  // The specification's bounds for -cl-unsafe-math-optimizations are those of these instructions,
  // but it relaxes none for log10.
  const bool isRelaxed = call.hasApproxFunc() && name != "log10";
  return isRelaxed ? transcendental<nvvm_ex2_approx, nvvm_lg2_approx_f>(name) : nullptr;
}

/// These functions divide and take roots of any numbers. They stay within their bounds with
/// instructions that are off by 2 ulp.
bool hasErrorToSpare(const Function& function) {
  constexpr StringLiteral names[] = {"atan",  "atan2",      "atan2pi", "atanpi",   "distance",
                                     "hypot", "length",     "lgamma",  "lgamma_r", "normalize",
                                     "rootn", "smoothstep", "tanpi",   "tgamma"};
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
      if (auto* call = dyn_cast<CallInst>(user); call && call->getType()->isFPOrFPVectorTy())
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
