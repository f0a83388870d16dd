#include "targets/cpu/fast/Storage.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::cpu {
namespace {

GlobalVariable* placeholder(Module& module, Type* type, const Twine& name) {
  return new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr, name);
}

} // namespace

GlobalVariable* Storage::addArray(Module& module, const Twine& name, uint64_t bytesPerItem,
                                  Align alignment) {
  auto* variable =
      placeholder(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), name + ".items");
  variable->setAlignment(alignment);
  if (!spansGroup) variable->addAttribute(vectorizer::temporaryAttribute);
  arrays.push_back({variable, alignTo(bytesPerItem, alignment), alignment});
  return variable;
}

SharedValue Storage::addShared(Module& module, const Twine& name, Type* type) {
  SharedValue value{placeholder(module, type, name + ".before"),
                    placeholder(module, type, name + ".after")};
  return shared.emplace_back(value);
}

Value* Storage::linearId(IRBuilderBase& builder) const {
  Value* first =
      builder.CreateMul(emit(builder, Primitive::SubGroupId), builder.getInt64(subGroupSize));
  return builder.CreateAdd(first, emit(builder, Primitive::SubGroupLocalId));
}

Value* Storage::slot(IRBuilderBase& builder) const {
  if (!spansGroup) return emit(builder, vectorizer::Marker::ItemIndex);
  if (subGroupSize != 0) return linearId(builder);
  Value* slot = emit(builder, Primitive::LocalId, orientation.remaining());
  for (unsigned dimension : {orientation.rows, orientation.lanes}) {
    slot = builder.CreateMul(slot, emit(builder, Primitive::EnqueuedLocalSize, dimension));
    slot = builder.CreateAdd(slot, emit(builder, Primitive::LocalId, dimension));
  }
  return slot;
}

Value* Storage::slotCount(IRBuilderBase& builder) const {
  if (!spansGroup) return emit(builder, vectorizer::Marker::ItemCount);
  Value* count = emit(builder, Primitive::EnqueuedLocalSize, 0);
  for (unsigned dimension : {1, 2})
    count = builder.CreateMul(count, emit(builder, Primitive::EnqueuedLocalSize, dimension));
  return slotsFor(builder, count);
}

Value* Storage::slotsFor(IRBuilderBase& builder, Value* items) const {
  if (subGroupSize == 0) return items;
  return builder.CreateAnd(builder.CreateAdd(items, builder.getInt64(subGroupSize - 1)),
                           -uint64_t{subGroupSize});
}

uint64_t Storage::bytesPerItem() const {
  uint64_t total = 0;
  for (const ScratchArray& array : arrays) total += array.bytesPerItem;
  return total;
}

bool Storage::hasOwnEffect(const Instruction& instruction) const {
  if (passes::isMeeting(passes::primitiveOf(&instruction))) return true;
  const Value* address = getLoadStorePointerOperand(&instruction);
  return instruction.mayWriteToMemory() &&
         none_of(shared, [&](SharedValue value) { return address == value.after; });
}

} // namespace cruller::cpu
