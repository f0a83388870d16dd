#include "targets/cpu/fast/CombineVectors.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::cpu {

void combineVectors(Function& function, passes::Optimizer& optimizer) {
  // A second use keeps a load where it is.
  for (Instruction& load : instructions(function))
    if (match(&load, m_Intrinsic<Intrinsic::masked_load>()))
      IRBuilder<>(load.getNextNode())
          .CreateCall(Intrinsic::getOrInsertDeclaration(function.getParent(), Intrinsic::fake_use),
                      &load);
  optimizer.run(function, "instcombine<no-verify-fixpoint>");
  for (Instruction& use : make_early_inc_range(instructions(function)))
    if (match(&use, m_Intrinsic<Intrinsic::fake_use>())) use.eraseFromParent();
}

} // namespace cruller::cpu
