#include "frontend/KernelStubs.h"

#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

constexpr StringLiteral bodyPrefix = "__clang_ocl_kern_imp_";

void renameInDebugInfo(DISubprogram& subprogram, StringRef name) {
  constexpr unsigned nameOperand = 2;
  subprogram.replaceOperandWith(nameOperand, MDString::get(subprogram.getContext(), name));
  subprogram.replaceLinkageName(nullptr);
}

} // namespace

void foldKernelStubs(Module& module) {
  SmallVector<Function*> bodies;
  for (Function& function : module)
    if (function.getName().starts_with(bodyPrefix)) bodies.push_back(&function);

  for (Function* body : bodies) {
    std::string name = body->getName().drop_front(bodyPrefix.size()).str();
    // A kernel that is only called here, and defined in another unit, may have no stub.
    if (Function* stub = module.getFunction(name)) {
      // Clang emits bodies late; the stubs are in the order of the source.
      module.getFunctionList().splice(stub->getIterator(), module.getFunctionList(), body);
      stub->replaceAllUsesWith(body);
      stub->eraseFromParent();
    }
    body->setName(name);
    body->removeFnAttr(Attribute::AlwaysInline);
    if (DISubprogram* subprogram = body->getSubprogram()) renameInDebugInfo(*subprogram, name);
  }
}

} // namespace cruller::frontend
