#include "frontend/ClangFaults.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace clang;

namespace cruller::frontend {
namespace {

bool isZeros(const Stmt* written) {
  if (const auto* number = dyn_cast<IntegerLiteral>(written)) return number->getValue().isZero();
  return isa<InitListExpr, RecoveryExpr>(written) && llvm::all_of(written->children(), isZeros);
}

/// Clang rejects a 0 in a list of events or queues, but says nothing and goes on.
void mendInitializer(VarDecl& variable) {
  if (!isa_and_present<RecoveryExpr>(variable.getInit())) return;
  ASTContext& context = variable.getASTContext();
  if (isZeros(variable.getInit()) && context.getAsConstantArrayType(variable.getType()))
    return variable.setInit(new (context) ImplicitValueInitExpr(variable.getType()));
  DiagnosticsEngine& diagnostics = context.getDiagnostics();
  const unsigned error = diagnostics.getCustomDiagID(
      DiagnosticsEngine::Error, "%0 cannot be initialised with this list; assign to its elements");
  diagnostics.Report(variable.getLocation(), error) << &variable;
}

/// In a comparison, Clang takes a queue for a pointer, and then asks what it points to.
void mendNullQueues(Stmt* body) {
  for (SmallVector<Stmt*> left{body}; !left.empty();) {
    Stmt* statement = left.pop_back_val();
    if (!statement) continue;
    llvm::append_range(left, statement->children());
    if (auto* block = dyn_cast<BlockExpr>(statement)) left.push_back(block->getBody());
    if (auto* cast = dyn_cast<ImplicitCastExpr>(statement);
        cast && cast->getCastKind() == CK_NullToPointer && cast->getType()->isQueueT())
      cast->setCastKind(CK_ZeroToOCLOpaqueType);
  }
}

class SyntaxMender : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef declarations) override {
    for (Decl* declaration : declarations) {
      const ASTContext& context = declaration->getASTContext();
      if (context.getDiagnostics().hasErrorOccurred()) break;
      auto* function = dyn_cast<FunctionDecl>(declaration);
      auto* variable = dyn_cast<VarDecl>(declaration);
      if (function)
        for (Decl* local : function->decls())
          if (auto* own = dyn_cast<VarDecl>(local)) mendInitializer(*own);
      if (context.getLangOpts().getOpenCLCompatibleVersion() >= 200)
        mendNullQueues(variable ? variable->getInit() : declaration->getBody());
    }
    return true;
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createSyntaxMender() { return std::make_unique<SyntaxMender>(); }

void mendDestructorStubs(llvm::Module& module) {
  for (llvm::Function& stub : module) {
    StringRef name = stub.getName();
    llvm::GlobalVariable* object =
        name.consume_front("__dtor_") ? module.getNamedGlobal(name) : nullptr;
    if (!object) continue;
    for (llvm::Instruction& instruction : llvm::instructions(stub))
      if (auto* call = dyn_cast<llvm::CallInst>(&instruction); call && call->arg_size() == 1)
        call->setArgOperand(0, llvm::ConstantExpr::getPointerCast(
                                   object, call->getFunctionType()->getParamType(0)));
  }
}

} // namespace cruller::frontend
