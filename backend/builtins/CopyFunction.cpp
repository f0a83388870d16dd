#include "builtins/CopyFunction.h"

#include "passes/Imports.h"
#include "passes/Primitives.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

class Globals final : public ValueMaterializer {
public:
  Globals(Module& module, function_ref<Function*(Function&)> resolve)
      : module(module), resolve(resolve) {}

  Value* materialize(Value* value) override {
    if (auto* table = dyn_cast<GlobalVariable>(value)) {
      auto* copy =
          new GlobalVariable(module, table->getValueType(), /*isConstant=*/true,
                             GlobalValue::PrivateLinkage, table->getInitializer(), table->getName(),
                             nullptr, GlobalValue::NotThreadLocal, table->getAddressSpace());
      copy->setAlignment(table->getAlign());
      return copy;
    }
    auto* callee = dyn_cast<Function>(value);
    if (!callee) return nullptr;
    if (callee->isIntrinsic() || passes::isImport(callee->getName()))
      return module.getOrInsertFunction(callee->getName(), callee->getFunctionType()).getCallee();
    if (auto primitive = passes::primitiveOf(*callee)) return &passes::declare(module, *primitive);
    return resolve(*callee);
  }

private:
  Module& module;
  function_ref<Function*(Function&)> resolve;
};

} // namespace

void copyFunction(Function& from, Function& to, function_ref<Function*(Function&)> resolve) {
  ValueToValueMapTy map;
  for (auto [old, fresh] : zip(from.args(), to.args())) map[&old] = &fresh;
  Globals globals(*to.getParent(), resolve);
  SmallVector<ReturnInst*> returns;
  to.setCallingConv(from.getCallingConv());
  to.setAttributes(from.getAttributes());
  CloneFunctionBodyInto(to, from, map, RF_None, returns, "", nullptr, nullptr, &globals);
}

} // namespace cruller::builtins
