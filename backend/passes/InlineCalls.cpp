#include "passes/InlineCalls.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::passes {

void inlineCalls(SmallVector<CallBase*> calls, function_ref<bool(Function*)> isWanted) {
  while (!calls.empty()) {
    CallBase* call = calls.pop_back_val();
    InlineFunctionInfo result;
    if (isWanted(call->getCalledFunction()) &&
        InlineFunction(*call, result, false, nullptr, /*InsertLifetime=*/false).isSuccess())
      append_range(calls, result.InlinedCallSites);
  }
}

} // namespace cruller::passes
