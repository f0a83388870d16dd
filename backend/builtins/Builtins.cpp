#include "builtins/Builtins.h"

#include "builtins/AdaptCalls.h"
#include "builtins/CheaperCalls.h"
#include "builtins/Library.h"
#include "builtins/LowerAtomics.h"
#include "builtins/LowerMathIntrinsics.h"
#include "builtins/LowerOpaqueTypes.h"
#include "builtins/LowerPrintf.h"
#include "builtins/LowerSpaceFunctions.h"

using namespace llvm;

namespace cruller::builtins {
namespace {

void defineBuiltins(Module& module, binary::Architecture architecture) {
  SmallVector<Function*> declarations;
  for (Function& function : module)
    if (function.isDeclaration() && !function.isIntrinsic()) declarations.push_back(&function);

  Library library(module, architecture == binary::Architecture::Nvptx ? ".nvidia" : "");
  for (Function* declaration : declarations) {
    if (!declaration->use_empty()) {
      if (const Function* stored = library.find(declaration->getName()))
        declaration = adaptCalls(*declaration, stored->getFunctionType());
      Function* definition = library.define(declaration->getName(), declaration->getFunctionType());
      if (!definition) continue;
      definition->addFnAttr(builtinAttribute);
      definition->takeName(declaration);
      declaration->replaceAllUsesWith(definition);
    }
    declaration->eraseFromParent();
  }
  library.eraseUnused();
}

} // namespace

std::vector<std::string> linkBuiltins(Module& module, binary::Architecture architecture) {
  lowerOpaqueTypes(module);
  std::vector<std::string> formats = lowerPrintf(module);
  lowerAtomics(module);
  lowerSpaceFunctions(module);
  lowerMathIntrinsics(module);
  useCheaperCalls(module);
  defineBuiltins(module, architecture);
  return formats;
}

} // namespace cruller::builtins
