#include "frontend/KernelMetadata.h"

#include "cruller/Launch.h"
#include "passes/Primitives.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

using binary::ArgumentKind;
using binary::ImageAccess;

uint64_t integerAt(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

StringRef textAbout(const Argument& argument, StringRef key) {
  const MDNode* list = argument.getParent()->getMetadata(key);
  return cast<MDString>(list->getOperand(argument.getArgNo()))->getString();
}

std::optional<ArgumentKind> kindOf(const Argument& argument) {
  Type* type = argument.getType();
  if (auto* opaque = dyn_cast<TargetExtType>(type)) {
    if (opaque->getName() == "spirv.Image") return ArgumentKind::Image;
    if (opaque->getName() == "spirv.Sampler") return ArgumentKind::Sampler;
    return std::nullopt;
  }
  if (!type->isPointerTy() || argument.hasByValAttr()) return ArgumentKind::Value;
  switch (type->getPointerAddressSpace()) {
  case passes::Global: return ArgumentKind::Global;
  case passes::Constant: return ArgumentKind::Constant;
  case passes::Local: return ArgumentKind::Local;
  default: return std::nullopt;
  }
}

std::pair<uint64_t, Align> sizeAndAlignment(const Argument& argument, ArgumentKind kind) {
  if (kind == ArgumentKind::Sampler) return {sizeof(uint64_t), Align::Of<uint64_t>()};
  if (kind != ArgumentKind::Value)
    return {sizeof(abi::MemoryArgument), Align::Of<abi::MemoryArgument>()};
  const DataLayout& layout = argument.getParent()->getDataLayout();
  Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
  return {layout.getTypeAllocSize(type),
          std::max(layout.getABITypeAlign(type), argument.getParamAlign().valueOrOne())};
}

binary::ArgumentInfo describeArgument(const Argument& argument) {
  StringRef qualifiers = textAbout(argument, "kernel_arg_type_qual");
  return {.name = textAbout(argument, "kernel_arg_name").str(),
          .typeName = textAbout(argument, "kernel_arg_type").str(),
          .baseTypeName = textAbout(argument, "kernel_arg_base_type").str(),
          .access = StringSwitch<ImageAccess>(textAbout(argument, "kernel_arg_access_qual"))
                        .Case("read_only", ImageAccess::ReadOnly)
                        .Case("write_only", ImageAccess::WriteOnly)
                        .Case("read_write", ImageAccess::ReadWrite)
                        .Default(ImageAccess::None),
          .isConst = qualifiers.contains("const"),
          .isRestrict = qualifiers.contains("restrict"),
          .isVolatile = qualifiers.contains("volatile")};
}

std::optional<binary::Size3> sizeAttribute(const Function& kernel, StringRef key) {
  const MDNode* node = kernel.getMetadata(key);
  if (!node) return std::nullopt;
  return binary::Size3{integerAt(*node, 0), integerAt(*node, 1), integerAt(*node, 2)};
}

std::string typeName(Type* type, bool isSigned) {
  if (auto* vector = dyn_cast<FixedVectorType>(type))
    return typeName(vector->getElementType(), isSigned) + utostr(vector->getNumElements());
  if (type->isFloatingPointTy())
    return type->isHalfTy() ? "half" : type->isFloatTy() ? "float" : "double";
  unsigned bits = type->getScalarSizeInBits();
  return std::string(isSigned ? "" : "u") + (bits <= 8    ? "char"
                                             : bits == 16 ? "short"
                                             : bits == 32 ? "int"
                                                          : "long");
}

std::string attributesOf(const Function& kernel) {
  SmallVector<std::string> attributes;
  for (StringRef key : {"reqd_work_group_size", "work_group_size_hint"})
    if (auto size = sizeAttribute(kernel, key))
      attributes.push_back(formatv("{0}({1},{2},{3})", key, (*size)[0], (*size)[1], (*size)[2]));
  if (const MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    Type* type = cast<ValueAsMetadata>(hint->getOperand(0))->getType();
    attributes.push_back("vec_type_hint(" + typeName(type, integerAt(*hint, 1)) + ")");
  }
  if (const MDNode* size = kernel.getMetadata("intel_reqd_sub_group_size"))
    attributes.push_back(formatv("intel_reqd_sub_group_size({0})", integerAt(*size, 0)));
  return join(attributes, " ");
}

} // namespace

binary::KernelInfo describeKernel(const Function& kernel) {
  binary::KernelInfo info{.name = kernel.getName().str(),
                          .attributes = attributesOf(kernel),
                          .requiredLocalSize = sizeAttribute(kernel, "reqd_work_group_size"),
                          .uniformGroups =
                              kernel.getFnAttribute("uniform-work-group-size").getValueAsBool(),
                          .flushesDenormals = kernel.hasFnAttribute(flushesDenormals)};

  uint64_t end = 0;
  for (const Argument& argument : kernel.args()) {
    binary::ArgumentInfo& described = info.arguments.emplace_back(describeArgument(argument));
    auto refuse = [&](const Twine& reason) {
      kernel.getContext().emitError("argument '" + described.name + "' of kernel '" + info.name +
                                    "' " + reason);
    };
    std::optional<ArgumentKind> kind = kindOf(argument);
    if (!kind) refuse("has type " + described.typeName + ", which the device does not support");
    described.kind = kind.value_or(ArgumentKind::Global);

    auto [size, alignment] = sizeAndAlignment(argument, described.kind);
    uint64_t offset = alignTo(end, alignment);
    end = offset + size;
    if (!isUInt<24>(end)) refuse("ends beyond 16 MiB of arguments");
    described.offset = static_cast<uint32_t>(offset);
    described.size = static_cast<uint32_t>(size);
  }
  info.argumentBlockSize = static_cast<uint32_t>(end);
  return info;
}

} // namespace cruller::frontend
