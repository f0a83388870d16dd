#include "builtins/CheaperCalls.h"

#include "builtins/Signature.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::builtins {
namespace {

/// The products for x^n are off by less than n ulp, and half precision allows pow 4.
constexpr int highestPower = 4;

std::optional<int> smallPower(Value* exponent) {
  for (int power = 1; power <= highestPower; ++power)
    if (match(exponent, m_SpecificFP(power)) || match(exponent, m_SpecificInt(power))) return power;
  return std::nullopt;
}

void multiplyOut(CallInst& call, int power) {
  IRBuilder<> builder(&call);
  Value* base = call.getArgOperand(0);
  Value* product = base;
  while (--power) product = builder.CreateFMul(product, base);
  call.replaceAllUsesWith(product);
  call.eraseFromParent();
}

} // namespace

void useCheaperCalls(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration() || function.arg_size() != 2) continue;
    StringRef name = nameOf(function.getName());
    if (name != "pow" && name != "pown") continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = dyn_cast<CallInst>(user);
      if (!call || !isa<FPMathOperator>(call) || call->getType() != call->getOperand(0)->getType())
        continue;
      if (std::optional<int> power = smallPower(call->getArgOperand(1))) multiplyOut(*call, *power);
    }
  }
}

} // namespace cruller::builtins
