#include "targets/nvptx/ExtraParameters.h"

#include "cruller/Grid.h"

#include <llvm/IR/DerivedTypes.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

constexpr size_t word = sizeof(uint64_t);

} // namespace

ExtraParameters::ExtraParameters(const binary::KernelInfo& kernel)
    : used_(abi::gridBytes + alignTo(kernel.argumentBlockSize, word)) {}

Value* ExtraParameters::add(IntegerType* type) { return add(type, {}, word); }

Value* ExtraParameters::addRecord(LLVMContext& context, size_t size) {
  return add(PointerType::getUnqual(context), recordAttributes(context, size), size);
}

AttributeSet ExtraParameters::recordAttributes(LLVMContext& context, size_t size) {
  AttrBuilder record(context);
  record.addByValAttr(ArrayType::get(Type::getInt8Ty(context), size)).addAlignmentAttr(word);
  return AttributeSet::get(context, record);
}

Value* ExtraParameters::add(Type* type, AttributeSet attributes, size_t size) {
  if (used_ + size > abi::parameterBytes) return nullptr;
  used_ += alignTo(size, word);
  parameters_.push_back({std::make_unique<Argument>(type), attributes});
  return parameters_.back().standIn.get();
}

} // namespace cruller::nvptx
