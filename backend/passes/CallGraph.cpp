#include "passes/CallGraph.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::passes {

Function* calleeOf(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  return call ? call->getCalledFunction() : nullptr;
}

SetVector<Function*> reachableFrom(Function& root) {
  SetVector<Function*> found;
  found.insert(&root);
  for (size_t i = 0; i < found.size(); ++i)
    for (Instruction& instruction : instructions(*found[i]))
      if (Function* callee = calleeOf(instruction)) found.insert(callee);
  return found;
}

bool reachesBarrier(Function& function) {
  return any_of(reachableFrom(function),
                [](const Function* callee) { return primitiveOf(*callee) == Primitive::Barrier; });
}

bool reachesMeeting(Function& function) {
  return any_of(reachableFrom(function),
                [](const Function* callee) { return isMeeting(primitiveOf(*callee)); });
}

SetVector<Function*> functionsReaching(Module& module, function_ref<bool(Primitive)> isWanted) {
  SetVector<Function*> found;
  for (Function& function : module)
    if (auto primitive = primitiveOf(function); primitive && isWanted(*primitive))
      found.insert(&function);
  for (size_t i = 0; i < found.size(); ++i)
    for (User* user : found[i]->users())
      if (auto* call = dyn_cast<CallBase>(user)) found.insert(call->getFunction());
  return found;
}

} // namespace cruller::passes
