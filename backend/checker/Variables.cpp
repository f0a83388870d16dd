#include "checker/Variables.h"

#include "checker/DataBytes.h"

using namespace llvm;

namespace cruller::checker {

PrivateVariables::PrivateVariables(Emitter& emitter)
    : emitter_(emitter), objects_(emitter.allocate(ArrayType::get(emitter.builder.getInt64Ty(),
                                                                  sizeof(checked::Object) / 8))) {}

uint64_t PrivateVariables::sizeOf(AllocaInst& variable) const {
  return *variable.getAllocationSize(emitter_.layout);
}

PrivateVariables::InMemory PrivateVariables::find(AllocaInst& variable) {
  auto [known, isNew] = inMemory_.try_emplace(&variable);
  if (isNew) {
    IRBuilderBase& prologue = emitter_.prologue;
    const uint64_t size = sizeOf(variable);
    known->second = {emitter_.tables.add({.space = checked::Space::Private,
                                          .source = sources_.lookup(&variable),
                                          .size = size,
                                          .elementSize = elementSizeOf(variable.getAllocatedType(),
                                                                       emitter_.layout)}),
                     emitter_.allocate(ArrayType::get(prologue.getInt8Ty(), 2 * size))};
    prologue.CreateMemSet(known->second.shadow, prologue.getInt8(0), 2 * size, Align(1));
  }
  return known->second;
}

/// The variable itself is zeroed, so that a run with findings is repeatable.
void PrivateVariables::declare(AllocaInst& variable) {
  IRBuilderBase& builder = emitter_.builder;
  const InMemory known = find(variable);
  const DILocalVariable* source = sources_.lookup(&variable);
  std::vector<uint8_t> shadow =
      dataBytes(source ? source->getType() : nullptr, NamedPadding::IsData);
  shadow.resize(sizeOf(variable));
  if (shadow.empty()) return;
  for (uint8_t& byte : shadow) byte *= UINT8_MAX;

  builder.CreateMemSet(&variable, builder.getInt8(0), shadow.size(), Align(1));
  builder.CreateMemSet(fieldAt(builder, known.shadow, shadow.size()),
                       builder.getInt8(emitter_.tables.variables[known.index].origin),
                       shadow.size(), Align(1));
  if (all_equal(shadow))
    builder.CreateMemSet(known.shadow, builder.getInt8(shadow[0]), shadow.size(), Align(1));
  else
    builder.CreateMemCpy(known.shadow, Align(1), emitter_.tables.bytes(shadow), Align(1),
                         shadow.size());
}

void PrivateVariables::declare(CallInst& value, const DILocalVariable* source) {
  // An event is no value: those that have not been set are passed around freely.
  if (value.use_empty() || (source && source->getType()->getName() == "event_t")) return;
  Tables& tables = emitter_.tables;
  uint8_t& origin = origins_[source];
  if (origin == 0) {
    const unsigned index = tables.add({.space = checked::Space::Private, .source = source});
    origin = tables.variables[index].origin;
  }
  Type* type = emitter_.shadows.typeFor(value.getType());
  emitter_.shadows.set(&value, {Constant::getAllOnesValue(type), emitter_.builder.getInt8(origin)});
}

std::optional<PrivateVariables::DirectShadow>
PrivateVariables::directShadow(Value* pointer, Value* size, Align alignment) {
  APInt offset(64, 0);
  auto* variable = dyn_cast<AllocaInst>(
      pointer->stripAndAccumulateConstantOffsets(emitter_.layout, offset, true));
  auto* known = dyn_cast<ConstantInt>(size);
  if (!variable || !known || known->getZExtValue() > sizeOf(*variable) ||
      offset.ugt(sizeOf(*variable) - known->getZExtValue()) ||
      !isAligned(alignment, offset.getZExtValue()))
    return std::nullopt;
  IRBuilderBase& builder = emitter_.builder;
  const auto [index, shadow] = find(*variable);
  return DirectShadow{fieldAt(builder, shadow, offset.getZExtValue()),
                      fieldAt(builder, shadow, sizeOf(*variable) + offset.getZExtValue()),
                      builder.getInt8(emitter_.tables.variables[index].origin)};
}

Value* PrivateVariables::makeObject(AllocaInst& variable) {
  IRBuilderBase& prologue = emitter_.prologue;
  const InMemory known = find(variable);
  Value* object = fieldAt(prologue, objects_, objectCount_++ * sizeof(checked::Object));
  Value* fields[] = {&variable, prologue.getInt64(sizeOf(variable)), known.shadow,
                     emitter_.tables.recordOf(known.index)};
  for (auto [index, field] : enumerate(fields))
    prologue.CreateStore(field, fieldAt(prologue, object, 8 * index));
  return object;
}

void PrivateVariables::finish() {
  IRBuilderBase& prologue = emitter_.prologue;
  objects_->setOperand(0, prologue.getInt32(objectCount_));
  prologue.CreateStore(objects_,
                       fieldAt(prologue, emitter_.item, offsetof(checked::Item, privates)));
  prologue.CreateStore(prologue.getInt64(objectCount_),
                       fieldAt(prologue, emitter_.item, offsetof(checked::Item, privateCount)));
}

} // namespace cruller::checker
