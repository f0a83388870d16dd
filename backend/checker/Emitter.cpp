#include "checker/Emitter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

using namespace llvm;

namespace cruller::checker {

Emitter::Emitter(Function& entry, Tables& tables)
    : entry(entry), layout(entry.getDataLayout()), tables(tables), item(entry.getArg(0)),
      builder(entry.getContext()), prologue(entry.getEntryBlock().getTerminator()),
      shadows(layout, builder) {}

CallInst* Emitter::hook(StringRef name, ArrayRef<Value*> arguments, Type* result) {
  SmallVector<Value*> all{item};
  for (Value* argument : arguments)
    all.push_back(argument->getType()->isPointerTy()
                      ? builder.CreateAddrSpaceCast(argument, builder.getPtrTy())
                      : argument);
  auto types = map_to_vector(all, [](Value* value) { return value->getType(); });
  auto* type = FunctionType::get(result ? result : builder.getVoidTy(), types, false);
  CallInst* call = builder.CreateCall(
      entry.getParent()->getOrInsertFunction((checked::hookPrefix + name).str(), type), all);
  // As the hooks' own compiler takes for granted.
  for (auto [index, each] : enumerate(types))
    if (each->isIntegerTy(8) || each->isIntegerTy(1)) call->addParamAttr(index, Attribute::ZExt);
  return call;
}

Value* Emitter::site(Instruction& instruction) {
  return builder.getInt32(tables.addSite(instruction));
}

Value* Emitter::describe(Instruction& access, uint64_t size, Align alignment, unsigned traits) {
  return builder.getInt64(std::bit_cast<uint64_t>(
      checked::Access{tables.addSite(access), static_cast<uint16_t>(size),
                      static_cast<uint8_t>(Log2(alignment)), static_cast<uint8_t>(traits)}));
}

void Emitter::require(Instruction& user, Value* value, checked::Sink sink) {
  const Shadow shadow = shadows.of(value);
  if (shadow.isClean()) return;
  Value* isBad = builder.CreateIsNotNull(shadow.origin);
  onlyIf(isBad, hook("uninitialised",
                     {site(user), shadow.origin, builder.getInt32(static_cast<uint32_t>(sink))}));
}

AllocaInst* Emitter::allocate(Type* type) {
  return IRBuilder<>(&entry.getEntryBlock().front()).CreateAlloca(type);
}

void Emitter::finish() {
  shadows.completePhis();
  MDNode* rarely = MDBuilder(entry.getContext()).createUnlikelyBranchWeights();
  // From the end, so that a split moves only what lies before the next one.
  for (auto [condition, instruction] : reverse(conditional_))
    instruction->moveBefore(
        SplitBlockAndInsertIfThen(condition, instruction->getIterator(), false, rarely)
            ->getIterator());
  for (Instruction* instruction : removed_) {
    if (!instruction->use_empty())
      instruction->replaceAllUsesWith(Constant::getNullValue(instruction->getType()));
    instruction->eraseFromParent();
  }
}

Value* loadUnchecked(IRBuilderBase& builder, Type* type, Value* record, size_t offset) {
  LoadInst* load = builder.CreateAlignedLoad(type, fieldAt(builder, record, offset), Align(1));
  load->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(builder.getContext(), {}));
  return load;
}

} // namespace cruller::checker
