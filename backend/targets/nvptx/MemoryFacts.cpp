#include "targets/nvptx/MemoryFacts.h"

#include "cruller/Launch.h"
#include "passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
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
/// accesses across a barrier, or across a function that holds a fence.
bool maySynchronise(Function& kernel) {
  return any_of(instructions(kernel), [](Instruction& instruction) {
    return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) &&
           instruction.mayWriteToMemory();
  });
}

} // namespace

bool describeAliasing(Function& kernel, const binary::KernelInfo& info, bool assumeDistinct) {
  LLVMContext& context = kernel.getContext();
  for (Instruction& instruction : instructions(kernel))
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && load->isSimple() && load->getPointerAddressSpace() == passes::Constant)
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));

  bool synchronises = maySynchronise(kernel), assumed = false;
  unsigned buffers = 0;
  for (auto [argument, described] : zip_equal(kernel.args(), info.arguments)) {
    using enum binary::ArgumentKind;
    if (described.kind != Global && described.kind != Constant) continue;
    ++buffers;
    // Neighbouring elements can then be fetched as one vector.
    argument.removeAttr(Attribute::Alignment);
    argument.addAttr(Attribute::getWithAlignment(context, Align(abi::memoryAlignment)));

    bool onlyRead = isOnlyRead(argument);
    if (onlyRead) argument.addAttr(Attribute::ReadOnly);
    if ((described.isRestrict || assumeDistinct) && (onlyRead || !synchronises)) {
      argument.addAttr(Attribute::NoAlias);
      assumed |= !described.isRestrict;
    }
  }
  return assumed && buffers > 1;
}

} // namespace cruller::nvptx
