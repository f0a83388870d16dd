#include "targets/nvptx/MemoryFacts.h"

#include "cruller/Launch.h"
#include "passes/CallGraph.h"
#include "passes/Primitives.h"
#include "targets/nvptx/Images.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

bool onlyReads(const Use& use) {
  const User* user = use.getUser();
  if (const auto* load = dyn_cast<LoadInst>(user)) return load->isSimple();
  if (const auto* copy = dyn_cast<MemTransferInst>(user))
    return &use == &copy->getRawSourceUse() && !copy->isVolatile();
  return isa<ICmpInst>(user);
}

bool isOnlyRead(Argument& buffer) {
  SetVector<Value*> pointers;
  pointers.insert(&buffer);
  for (size_t i = 0; i < pointers.size(); ++i)
    for (Use& use : pointers[i]->uses())
      if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(use.getUser()))
        pointers.insert(use.getUser());
      else if (!onlyReads(use))
        return false;
  return true;
}

/// LLVM takes it that a call cannot touch what a noalias pointer points to, and would move
/// accesses across a barrier, or out from under a lock that is made of relaxed atomics.
bool maySynchronise(Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (update && update->getOperation() == AtomicRMWInst::Xchg) return true;
  if (isa<CallInst>(instruction))
    return !isa<IntrinsicInst>(instruction) && instruction.mayWriteToMemory();
  return isa<FenceInst, AtomicCmpXchgInst>(instruction) ||
         (instruction.isAtomic() &&
          !(update && update->getOrdering() == AtomicOrdering::Monotonic));
}

/// Whether it may make visible what another kernel writes while this one runs.
bool acquiresFromDevice(Instruction& instruction) {
  if (getAtomicSyncScopeID(&instruction) != SyncScope::System) return false;
  if (const auto* fence = dyn_cast<FenceInst>(&instruction))
    return isAcquireOrStronger(fence->getOrdering());
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return isAcquireOrStronger(load->getOrdering());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return isAcquireOrStronger(update->getOrdering());
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return exchange && isAcquireOrStronger(exchange->getMergedOrdering());
}

/// Whether a pointer came out of memory or out of an integer, and so may lead into any buffer, as
/// those in shared virtual memory do. The pixels of an image are no buffer's while a kernel runs.
bool isForeign(const Value* object) {
  const auto* source = dyn_cast<Instruction>(object);
  return source && !isa<AllocaInst>(source) && !passes::primitiveOf(source) &&
         !source->hasMetadata(pixelsTag);
}

bool followsForeignPointer(Instruction& instruction) {
  if (!instruction.mayReadOrWriteMemory()) return false;
  return any_of(instruction.operands(), [](Value* operand) {
    if (!operand->getType()->isPointerTy() ||
        !is_contained({passes::Global, passes::Generic},
                      operand->getType()->getPointerAddressSpace()))
      return false;
    SmallVector<const Value*> objects;
    getUnderlyingObjects(operand, objects, nullptr, /*MaxLookup=*/0);
    return any_of(objects, isForeign);
  });
}

/// The driver lets buffers overlap on the strength of `const`.
bool mayWriteThroughConst(Function& kernel, const binary::KernelInfo& info) {
  return any_of(kernel.args(), [&](Argument& argument) {
    const binary::ArgumentInfo& described = info.arguments[argument.getArgNo()];
    return described.kind == binary::ArgumentKind::Global && described.isConst &&
           !isOnlyRead(argument);
  });
}

} // namespace

bool describeAliasing(Function& kernel, const binary::KernelInfo& info, bool mayAssume) {
  LLVMContext& context = kernel.getContext();
  for (Instruction& instruction : instructions(kernel))
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && load->isSimple() && load->getPointerAddressSpace() == passes::Constant)
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));

  const bool synchronises = any_of(instructions(kernel), maySynchronise);
  const bool othersMayWrite = any_of(instructions(kernel), acquiresFromDevice);
  const bool assumesDistinct = mayAssume && !mayWriteThroughConst(kernel, info) &&
                               none_of(passes::reachableFrom(kernel), [](Function* function) {
                                 return any_of(instructions(*function), followsForeignPointer);
                               });
  bool hasBuffers = false;
  for (auto [argument, described] : zip_equal(kernel.args(), info.arguments)) {
    using enum binary::ArgumentKind;
    if (described.kind != Global && described.kind != Constant) continue;
    hasBuffers = true;
    if (mayAssume) {
      // Neighbouring elements can then be fetched as one vector.
      argument.removeAttr(Attribute::Alignment);
      argument.addAttr(Attribute::getWithAlignment(context, Align(abi::memoryAlignment)));
    }

    bool onlyRead = isOnlyRead(argument);
    if (onlyRead) argument.addAttr(Attribute::ReadOnly);
    if ((described.isRestrict || assumesDistinct) && (onlyRead ? !othersMayWrite : !synchronises))
      argument.addAttr(Attribute::NoAlias);
  }
  return mayAssume && hasBuffers;
}

} // namespace cruller::nvptx
