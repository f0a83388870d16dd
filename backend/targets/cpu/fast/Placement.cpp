#include "targets/cpu/fast/Placement.h"

#include "cruller/Launch.h"
#include "passes/Inline.h"
#include "passes/Spaces.h"

#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

constexpr uint64_t cacheLine = 64;

void replaceIn(Function& function, GlobalVariable* variable, Value* address) {
  convertUsersOfConstantsToInstructions(variable, &function);
  variable->replaceUsesWithIf(address, [&](Use& use) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  });
}

} // namespace

uint64_t placeLocalVariables(Function& group) {
  const DataLayout& layout = group.getDataLayout();
  uint64_t used = 0;
  for (GlobalVariable* variable : passes::localVariablesOf(group)) {
    uint64_t size = layout.getTypeAllocSize(variable->getValueType());
    used = alignTo(used, std::max(layout.getPreferredAlign(variable),
                                  Align(size >= cacheLine ? cacheLine : 1)));
    IRBuilder<> builder(&group.getEntryBlock(), group.getEntryBlock().begin());
    replaceIn(group, variable,
              builder.CreatePtrAdd(group.getArg(1), builder.getInt64(used), variable->getName()));
    used += size;
  }
  return used;
}

void placeScratchArrays(Function& group, KernelPlan& plan, binary::KernelVersion& version) {
  Storage& storage = plan.storage;
  if (storage.arrays.empty()) return;
  // The strictest first, so that each array starts aligned whatever the number of work-items.
  sort(storage.arrays, [](auto& a, auto& b) { return a.alignment > b.alignment; });

  BasicBlock& entry = group.getEntryBlock();
  IRBuilder<> builder(entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca())
                          ->getSinglePredecessor()
                          ->getTerminator());
  Value* items = builder.getInt64(plan.code.front().tile().size());
  if (storage.spansGroup)
    items = storage.slotsFor(
        builder, plan.localSize ? builder.getInt64(product_of(*plan.localSize))
                                : launchVolume(builder, offsetof(abi::Launch, localSize)));

  // The gaps keep arrays whose size is a power of two out of each other's cache sets.
  uint64_t perItem = 0, gaps = 0;
  for (const ScratchArray& array : storage.arrays) {
    gaps = alignTo(gaps, array.alignment);
    Value* offset = builder.CreateAdd(builder.CreateMul(items, builder.getInt64(perItem)),
                                      builder.getInt64(gaps));
    replaceIn(group, array.variable,
              builder.CreatePtrAdd(group.getArg(2), offset, array.variable->getName()));
    array.variable->removeDeadConstantUsers();
    array.variable->eraseFromParent();
    perItem += array.bytesPerItem;
    gaps += cacheLine;
  }
  version.scratchPerItem = storage.spansGroup ? perItem : 0;
  version.scratchFixed = gaps + perItem * (storage.spansGroup ? storage.subGroupSize
                                                              : plan.code.front().tile().size());
}

void answerSpaceQueries(Function& group, const binary::KernelVersion& version) {
  passes::lowerSpaceQueries(group, [&](IRBuilderBase& at, Value* pointer,
                                       passes::AddressSpace space) {
    IRBuilder<> builder(&*at.GetInsertPoint());
    if (space == passes::Local) {
      Value* field = builder.CreatePtrAdd(group.getArg(0),
                                          builder.getInt64(offsetof(abi::Launch, localMemorySize)));
      return passes::liesWithin(builder, pointer, group.getArg(1),
                                builder.CreateLoad(builder.getInt64Ty(), field));
    }
    // Whatever holds a query has been inlined, so no private variable that it sees is on the stack.
    Value* perGroup = builder.CreateMul(launchVolume(builder, offsetof(abi::Launch, localSize)),
                                        builder.getInt64(version.scratchPerItem));
    return passes::liesWithin(builder, pointer, group.getArg(2),
                              builder.CreateAdd(perGroup, builder.getInt64(version.scratchFixed)));
  });
}

} // namespace cruller::cpu
