#include "targets/cpu/plain/SpaceQueries.h"

#include "cruller/PlainForm.h"
#include "passes/Fields.h"
#include "passes/Spaces.h"

using namespace llvm;

namespace cruller::cpu {
namespace {

using abi::PlainState;
using passes::loadField;

/// Private memory is the block that the work-item's stack lies in.
Value* isPrivate(IRBuilderBase& builder, Value* pointer, Value* state) {
  Value* mask = loadField(builder, builder.getInt64Ty(), state, offsetof(PlainState, stackMask));
  Value* stack = builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt64Ty());
  return passes::liesWithin(builder, pointer, builder.CreateAnd(stack, builder.CreateNot(mask)),
                            mask);
}

/// `local` arguments lie in the driver's block, and `local` variables in the program's data.
Value* isLocal(IRBuilderBase& builder, Value* pointer, Value* state) {
  Value* launch = loadField(builder, builder.getPtrTy(), state, offsetof(PlainState, launch));
  Value* start = loadField(builder, builder.getPtrTy(), state, offsetof(PlainState, localMemory));
  Value* found = passes::liesWithin(
      builder, pointer, start,
      loadField(builder, builder.getInt64Ty(), launch, offsetof(abi::Launch, localMemorySize)));
  for (GlobalVariable& variable : builder.GetInsertBlock()->getModule()->globals()) {
    if (variable.getAddressSpace() != passes::Local) continue;
    const uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
    found = builder.CreateOr(
        found, passes::liesWithin(builder, pointer, &variable, builder.getInt64(size)));
  }
  return found;
}

} // namespace

void answerSpaceQueries(Module& module, GlobalVariable& state) {
  // After all other variables, so that none of those begins right at the end of a `local` one.
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    if (variable->getAddressSpace() != passes::Local) continue;
    module.removeGlobalVariable(variable);
    module.insertGlobalVariable(variable);
  }
  for (Function& function : module)
    passes::lowerSpaceQueries(
        function, [&](IRBuilderBase& builder, Value* pointer, passes::AddressSpace space) {
          Value* record = builder.CreateLoad(builder.getPtrTy(), &state);
          return space == passes::Local ? isLocal(builder, pointer, record)
                                        : isPrivate(builder, pointer, record);
        });
}

} // namespace cruller::cpu
