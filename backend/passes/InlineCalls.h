// Inlining that optimises nothing and adds no lifetimes, for the forms that keep code as written.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/InstrTypes.h>

namespace cruller::passes {

/// Inlines those calls whose callee is wanted, and then the same among the calls that this brings
/// in.
void inlineCalls(llvm::SmallVector<llvm::CallBase*> calls,
                 llvm::function_ref<bool(llvm::Function*)> isWanted);

} // namespace cruller::passes
