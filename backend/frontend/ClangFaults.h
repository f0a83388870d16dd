// Mends what Clang 22 gets wrong in valid programs.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace cruller::frontend {

/// Goes before the code generator, which would crash on `event_t e[2] = {0}` and `queue == 0`.
std::unique_ptr<clang::ASTConsumer> createSyntaxMender();

/// The stub that destroys a program-scope object passes null for `this`.
void mendDestructorStubs(llvm::Module& module);

} // namespace cruller::frontend
