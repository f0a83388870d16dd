#include "builtins/AdaptCalls.h"

#include "builtins/ReplaceCalls.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cruller::builtins {
namespace {

bool isConvertible(Type* own, Type* wanted) {
  return own == wanted ||
         (own->isPointerTy() && (wanted->isPointerTy() || wanted->isIntegerTy(64)));
}

Value* convert(IRBuilderBase& builder, Value* value, Type* type) {
  if (value->getType() == type) return value;
  // Such a pointer leads nowhere, so no target may translate it between address spaces.
  return builder.CreateBitOrPointerCast(builder.CreateBitOrPointerCast(value, builder.getInt64Ty()),
                                        type);
}

} // namespace

Function* adaptCalls(Function& declaration, FunctionType* type) {
  FunctionType* own = declaration.getFunctionType();
  if (own == type || declaration.hasAddressTaken() ||
      !std::ranges::equal(own->subtypes(), type->subtypes(), isConvertible))
    return &declaration;

  Function* adapted = Function::Create(type, declaration.getLinkage(), "", declaration.getParent());
  adapted->takeName(&declaration);
  replaceCalls(declaration, [&](CallInst& call) {
    IRBuilder<> builder(&call);
    SmallVector<Value*> arguments;
    for (auto [argument, wanted] : zip(call.args(), type->params()))
      arguments.push_back(convert(builder, argument, wanted));
    CallInst* replacement = builder.CreateCall(adapted, arguments);
    replacement->setCallingConv(call.getCallingConv());
    return convert(builder, replacement, call.getType());
  });
  declaration.eraseFromParent();
  return adapted;
}

} // namespace cruller::builtins
