#include "passes/OrderShuffles.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Scalar/SROA.h>

using namespace llvm;

namespace cruller::passes {
namespace {

void orderShuffles(Function& function) {
  for (Instruction* user : to_vector(make_pointer_range(make_filter_range(
           instructions(function), IsaPred<ShuffleVectorInst, BitCastInst, StoreInst>))))
    for (Value* operand : user->operands())
      if (auto* source = dyn_cast<Instruction>(operand);
          source && source->getType()->isVectorTy() && source->getParent() == user->getParent() &&
          user->comesBefore(source))
        user->moveAfter(source);
}

} // namespace

void orderShufflesAfterSroa(PassInstrumentationCallbacks& callbacks) {
  callbacks.registerAfterPassCallback([](StringRef pass, Any unit, const PreservedAnalyses& kept) {
    if (pass == SROAPass::name() && !kept.areAllPreserved())
      orderShuffles(*const_cast<Function*>(any_cast<const Function*>(unit)));
  });
}

} // namespace cruller::passes
