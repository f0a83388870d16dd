#include "passes/Primitives.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cruller::passes {
namespace {

constexpr StringLiteral prefix = "__cruller_";

/// In the order of the enumeration.
constexpr StringLiteral names[] = {"global_id",
                                   "local_id",
                                   "group_id",
                                   "global_offset",
                                   "global_size",
                                   "local_size",
                                   "enqueued_local_size",
                                   "group_count",
                                   "work_dim",
                                   "printf_buffer",
                                   "local_memory",
                                   "barrier",
                                   "enqueuer",
                                   "collective_memory",
                                   "max_sub_group_size",
                                   "sub_group_id",
                                   "sub_group_local_id",
                                   "sub_group_size",
                                   "active_lanes",
                                   "ballot",
                                   "shuffle32",
                                   "shuffle64",
                                   "sub_group_barrier",
                                   "converge"};

bool takesDimension(Primitive primitive) { return primitive <= Primitive::GroupCount; }

FunctionType* typeOf(LLVMContext& context, Primitive primitive) {
  Type *none = Type::getVoidTy(context), *uint = Type::getInt32Ty(context),
       *ulong = Type::getInt64Ty(context);
  switch (primitive) {
  case Primitive::WorkDim:
  case Primitive::MaxSubGroupSize:
  case Primitive::SubGroupSize:
  case Primitive::ActiveLanes: return FunctionType::get(uint, false);
  case Primitive::PrintfBuffer:
  case Primitive::Enqueuer: return FunctionType::get(PointerType::get(context, Global), false);
  case Primitive::LocalMemory:
  case Primitive::CollectiveMemory:
    return FunctionType::get(PointerType::get(context, Local), false);
  case Primitive::Barrier:
  case Primitive::Converge: return FunctionType::get(none, false);
  case Primitive::SubGroupId:
  case Primitive::SubGroupLocalId: return FunctionType::get(ulong, false);
  case Primitive::Ballot: return FunctionType::get(uint, {uint, Type::getInt1Ty(context)}, false);
  case Primitive::Shuffle32: return FunctionType::get(uint, {uint, uint, uint}, false);
  case Primitive::Shuffle64: return FunctionType::get(ulong, {uint, ulong, uint}, false);
  case Primitive::SubGroupBarrier: return FunctionType::get(none, {uint, uint}, false);
  default: return FunctionType::get(ulong, {uint}, false);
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
  if (primitive == Primitive::Barrier || isMeeting(primitive))
    function->setConvergent();
  else
    function->setSpeculatable();
  if (!function->getReturnType()->isVoidTy())
    function->setDoesNotAccessMemory();
  else if (primitive == Primitive::Converge)
    function->setOnlyAccessesInaccessibleMemory();
  return *function;
}

CallInst* emit(IRBuilderBase& builder, Primitive primitive, unsigned dimension) {
  Function& function = declare(*builder.GetInsertBlock()->getModule(), primitive);
  if (!takesDimension(primitive)) return builder.CreateCall(&function);
  return builder.CreateCall(&function, builder.getInt32(dimension));
}

} // namespace cruller::passes
