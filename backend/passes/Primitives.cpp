#include "passes/Primitives.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cruller::passes {
namespace {

constexpr StringLiteral prefix = "__cruller_";

/// In the order of the enumeration.
constexpr StringLiteral names[] = {
    "global_id",           "local_id",    "group_id", "global_offset", "global_size",  "local_size",
    "enqueued_local_size", "group_count", "work_dim", "printf_buffer", "local_memory", "barrier"};

bool takesDimension(Primitive primitive) { return primitive <= Primitive::GroupCount; }

FunctionType* typeOf(LLVMContext& context, Primitive primitive) {
  Type* uint = Type::getInt32Ty(context);
  switch (primitive) {
  case Primitive::WorkDim: return FunctionType::get(uint, false);
  case Primitive::PrintfBuffer: return FunctionType::get(PointerType::get(context, Global), false);
  case Primitive::LocalMemory: return FunctionType::get(PointerType::get(context, Local), false);
  case Primitive::Barrier: return FunctionType::get(Type::getVoidTy(context), false);
  default: return FunctionType::get(Type::getInt64Ty(context), {uint}, false);
  }
}

} // namespace

std::optional<Primitive> primitiveOf(const Function& function) {
  if (function.isIntrinsic()) return std::nullopt;
  StringRef name = function.getName();
  if (!name.consume_front(prefix)) return std::nullopt;
  const auto* found = find(names, name);
  if (found == std::end(names)) return std::nullopt;
  return static_cast<Primitive>(found - names);
}

std::optional<Primitive> primitiveOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (!call || !call->getCalledFunction()) return std::nullopt;
  return primitiveOf(*call->getCalledFunction());
}

unsigned dimensionOf(const Value* call) {
  return cast<ConstantInt>(cast<CallInst>(call)->getArgOperand(0))->getZExtValue();
}

Function& declare(Module& module, Primitive primitive) {
  std::string name = (prefix + names[static_cast<size_t>(primitive)]).str();
  auto* function = cast<Function>(
      module.getOrInsertFunction(name, typeOf(module.getContext(), primitive)).getCallee());
  function->setAttributes({});
  function->setDoesNotThrow();
  function->setWillReturn();
  if (primitive == Primitive::Barrier) {
    function->setConvergent();
  } else {
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
  }
  return *function;
}

CallInst* emit(IRBuilderBase& builder, Primitive primitive, unsigned dimension) {
  Function& function = declare(*builder.GetInsertBlock()->getModule(), primitive);
  if (!takesDimension(primitive)) return builder.CreateCall(&function);
  return builder.CreateCall(&function, builder.getInt32(dimension));
}

} // namespace cruller::passes
