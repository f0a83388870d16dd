#include "checker/Tables.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cruller::checker {

using abi::checked::Space;

uint64_t elementSizeOf(Type* type, const DataLayout& layout) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return layout.getTypeAllocSize(type);
}

Constant* Tables::constant(Constant* value) {
  return new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
}

Constant* Tables::bytes(ArrayRef<uint8_t> content) {
  return constant(ConstantDataArray::get(module_.getContext(), content));
}

Constant* Tables::number(uint64_t value) const {
  return ConstantInt::get(Type::getInt64Ty(module_.getContext()), value);
}

Constant* Tables::null() const {
  return ConstantPointerNull::get(PointerType::get(module_.getContext(), 0));
}

Constant* Tables::text(StringRef text) {
  Constant*& known = texts_[text];
  if (!known) known = constant(ConstantDataArray::getString(module_.getContext(), text));
  return known;
}

Constant* Tables::place(StringRef function, StringRef file, unsigned line, Constant* caller) {
  return constant(ConstantStruct::getAnon({text(function), text(file), number(line), caller}));
}

Constant* Tables::placeOf(const DILocation* location) {
  if (!location) return null();
  if (Constant* known = places_.lookup(location)) return known;
  Constant* made = place(location->getScope()->getSubprogram()->getName(), location->getFilename(),
                         location->getLine(), placeOf(location->getInlinedAt()));
  return places_[location] = made;
}

unsigned Tables::addSite(const Instruction& instruction) {
  sites_.push_back(placeOf(instruction.getDebugLoc()));
  return sites_.size() - 1;
}

unsigned Tables::add(Variable variable) {
  if (!variable.address && variable.space != Space::Driver) {
    if (origins_ != abi::checked::lastOrigin) ++origins_;
    variable.origin = origins_;
  }
  variables.push_back(std::move(variable));
  return variables.size() - 1;
}

Constant* Tables::recordOf(unsigned index) {
  Type* byte = Type::getInt8Ty(module_.getContext());
  if (!records_)
    records_ = new GlobalVariable(module_, byte, true, GlobalValue::ExternalLinkage, nullptr);
  return ConstantExpr::getGetElementPtr(byte, records_,
                                        number(index * sizeof(abi::checked::Variable)));
}

void Tables::write(const Twine& symbol, Function& entry, uint64_t stackSize) {
  std::vector<Constant*> records;
  for (const Variable& variable : variables) {
    const DIVariable* source = variable.source;
    const auto* scope = source ? dyn_cast_or_null<DILocalScope>(source->getScope()) : nullptr;
    const bool isTyped =
        variable.elementSize != 0 && variable.dataBytes.size() == variable.elementSize;
    records.push_back(ConstantStruct::getAnon(
        {text(source ? source->getName() : variable.name),
         source ? place(scope ? scope->getSubprogram()->getName() : "", source->getFilename(),
                        source->getLine(), null())
                : null(),
         variable.address ? ConstantExpr::getPointerCast(variable.address, null()->getType())
                          : null(),
         number(variable.size), number(variable.elementSize),
         isTyped ? bytes(variable.dataBytes) : null(),
         number(static_cast<uint64_t>(variable.space)), number(variable.origin),
         number(variable.isRead), number(variable.isWritten)}));
  }
  auto array = [&](Type* element, ArrayRef<Constant*> values) {
    return constant(ConstantArray::get(ArrayType::get(element, values.size()), values));
  };
  Constant* table = array(records.front()->getType(), records);
  if (records_) {
    records_->replaceAllUsesWith(table);
    records_->eraseFromParent();
  }
  const size_t shared = count_if(variables, [](auto& v) { return v.space != Space::Private; });
  Constant* kernel = ConstantStruct::getAnon(
      {&entry, array(null()->getType(), sites_), table, number(shared), number(variables.size()),
       number(stackSize), number(hasBarriers), number(subGroupSize)});
  module_.insertGlobalVariable(
      new GlobalVariable(kernel->getType(), true, GlobalValue::ExternalLinkage, kernel, symbol));
}

} // namespace cruller::checker
