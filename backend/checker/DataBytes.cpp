#include "checker/DataBytes.h"

using namespace llvm;

namespace cruller::checker {
namespace {

bool namesPadding(StringRef name) {
  return is_contained({"pad", "padding", "dummy", "reserved", "unused"},
                      name.ltrim('_').rtrim("_0123456789").lower());
}

void markMembers(const DICompositeType& type, MutableArrayRef<uint8_t> bytes, NamedPadding named) {
  const bool isUnion = type.getTag() == dwarf::DW_TAG_union_type;
  if (isUnion && !type.getElements().empty()) fill(bytes, 1);
  for (const DINode* element : type.getElements()) {
    const auto* member = dyn_cast<DIDerivedType>(element);
    if (!member || member->isStaticMember() ||
        (named == NamedPadding::IsPadding && !isUnion && namesPadding(member->getName())))
      continue;
    std::vector<uint8_t> own = dataBytes(member, named);
    if (isUnion) own.resize(bytes.size());
    for (auto [byte, isData] :
         zip(bytes.drop_front(std::min(member->getOffsetInBits() / 8, bytes.size())), own))
      byte = isUnion ? byte & isData : byte | isData;
  }
}

void markElements(const DICompositeType& type, MutableArrayRef<uint8_t> bytes, NamedPadding named) {
  const std::vector<uint8_t> element = dataBytes(type.getBaseType(), named);
  if (element.empty()) return;
  // A vector of three has room for four.
  if (type.isVector()) {
    auto count = cast<DISubrange>(type.getElements()[0])->getCount();
    bytes = bytes.take_front(element.size() * cast<ConstantInt*>(count)->getZExtValue());
  }
  for (auto [index, byte] : enumerate(bytes)) byte = element[index % element.size()];
}

} // namespace

const DIType* underlying(const DIType* type) {
  while (isa_and_present<DIDerivedType>(type) &&
         !is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                        dwarf::DW_TAG_rvalue_reference_type},
                       type->getTag()))
    type = cast<DIDerivedType>(type)->getBaseType();
  return type;
}

const DIType* innermostElement(const DIType* type) {
  type = underlying(type);
  const bool isArray = type && type->getTag() == dwarf::DW_TAG_array_type && !type->isVector();
  return isArray ? innermostElement(cast<DICompositeType>(type)->getBaseType()) : type;
}

std::vector<uint8_t> dataBytes(const DIType* type, NamedPadding named) {
  type = underlying(type);
  if (!type) return {};
  std::vector<uint8_t> bytes(type->getSizeInBits() / 8);
  const auto* composite = dyn_cast<DICompositeType>(type);
  if (!composite || type->getTag() == dwarf::DW_TAG_enumeration_type)
    fill(bytes, 1);
  else if (type->getTag() == dwarf::DW_TAG_array_type)
    markElements(*composite, bytes, named);
  else
    markMembers(*composite, bytes, named);
  return bytes;
}

} // namespace cruller::checker
