#include "frontend/OwnOverloads.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace cruller::frontend {
namespace {

/// Those of this name at program scope.
SmallVector<FunctionDecl*> overloadsOf(Sema& sema, IdentifierInfo& name) {
  SmallVector<FunctionDecl*> found;
  for (NamedDecl* declaration : sema.IdResolver.decls(&name))
    if (FunctionDecl* function = declaration->getAsFunction();
        function && function->getDeclContext()->isTranslationUnit() &&
        (sema.getLangOpts().CPlusPlus || function->hasAttr<OverloadableAttr>()))
      found.push_back(function);
  return found;
}

void declareBuiltins(Sema& sema, IdentifierInfo& name, ArrayRef<FunctionDecl*> own) {
  LookupResult builtins(sema, &name, SourceLocation(), Sema::LookupOrdinaryName);
  builtins.suppressDiagnostics();
  sema.LookupBuiltin(builtins);
  for (NamedDecl* builtin : builtins) {
    auto differs = [&](FunctionDecl* function) {
      return sema.IsOverload(builtin->getAsFunction(), function, false);
    };
    if (llvm::all_of(own, differs) && sema.IdResolver.tryAddTopLevelDecl(builtin, &name))
      sema.TUScope->AddDecl(builtin);
  }
}

/// It watches tokens, since a consumer hears of a function only after its body.
class OverloadMerger : public SemaConsumer {
public:
  void InitializeSema(Sema& sema) override {
    sema.getPreprocessor().setTokenWatcher([this, &sema](const Token& token) {
      if (token.isNot(tok::identifier)) return;
      IdentifierInfo& name = *token.getIdentifierInfo();
      if (merged_.contains(&name)) return;
      const SmallVector<FunctionDecl*> own = overloadsOf(sema, name);
      if (own.empty()) return;
      merged_.insert(&name);
      declareBuiltins(sema, name, own);
    });
  }

private:
  llvm::DenseSet<const IdentifierInfo*> merged_;
};

} // namespace

std::unique_ptr<ASTConsumer> createOverloadMerger() { return std::make_unique<OverloadMerger>(); }

} // namespace cruller::frontend
