#include "builtins/LowerSpaceFunctions.h"

#include "builtins/ReplaceCalls.h"
#include "builtins/Signature.h"
#include "passes/Spaces.h"

using namespace llvm;

namespace cruller::builtins {
namespace {

/// CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
constexpr unsigned localFence = 1, globalFence = 2;

bool isSpaceFunction(const Function& function) {
  if (!function.isDeclaration() || function.arg_size() != 1 ||
      function.getArg(0)->getType() != PointerType::get(function.getContext(), passes::Generic))
    return false;
  if (function.getReturnType()->isPointerTy())
    return is_contained({"__to_global", "__to_local", "__to_private"}, function.getName());
  return function.getReturnType()->isIntegerTy(32) && nameOf(function.getName()) == "get_fence";
}

Value* lower(CallInst& call) {
  IRBuilder<> builder(&call);
  Value* pointer = call.getArgOperand(0);
  auto pointsInto = [&](unsigned space) {
    return builder.CreateICmpEQ(passes::emitSpaceQuery(builder, pointer), builder.getInt32(space));
  };
  auto* named = dyn_cast<PointerType>(call.getType());
  if (!named)
    return builder.CreateSelect(pointsInto(passes::Local), builder.getInt32(localFence),
                                builder.getInt32(globalFence));
  Value* fits = pointsInto(named->getAddressSpace());
  return builder.CreateSelect(fits, builder.CreateAddrSpaceCast(pointer, named),
                              ConstantPointerNull::get(named));
}

} // namespace

void lowerSpaceFunctions(Module& module) {
  for (Function& function : module)
    if (isSpaceFunction(function)) replaceCalls(function, lower);
}

} // namespace cruller::builtins
