#include "passes/Demote.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cruller::passes {

void demoteBypassedValues(Function& function) {
  DominatorTree dominators(function);
  SmallVector<Instruction*> bypassed;
  for (Instruction& value : instructions(function))
    if (any_of(value.uses(), [&](const Use& use) { return !dominators.dominates(&value, use); }))
      bypassed.push_back(&value);
  for (Instruction* value : bypassed) DemoteRegToStack(*value);
}

} // namespace cruller::passes
