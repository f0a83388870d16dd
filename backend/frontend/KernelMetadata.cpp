#include "frontend/KernelMetadata.h"

#include "cruller/Launch.h"
#include "passes/Primitives.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

using binary::ArgumentKind;
using binary::ImageAccess;

constexpr StringLiteral roleKey = "cruller-role", capturedAtKey = "cruller-captured-at";

/// In the order of ImageAccess.
constexpr StringLiteral accessNames[] = {"none", "read_only", "write_only", "read_write"};

uint64_t integerAt(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

StringRef textAbout(const Argument& argument, StringRef key) {
  const MDNode* list = argument.getParent()->getMetadata(key);
  if (!list || argument.getArgNo() >= list->getNumOperands()) return {};
  return cast<MDString>(list->getOperand(argument.getArgNo()))->getString();
}

std::optional<ArgumentKind> kindOf(const Argument& argument) {
  Type* type = argument.getType();
  if (argument.hasByValAttr() || !isa<PointerType, TargetExtType>(type)) return ArgumentKind::Value;
  // Only their names tell these from buffers in what llvm-spirv writes.
  const StringRef name = textAbout(argument, "kernel_arg_base_type");
  if (textAbout(argument, "kernel_arg_type_qual").contains("pipe")) return ArgumentKind::Pipe;
  if (name.starts_with("image") && name.ends_with("_t")) return ArgumentKind::Image;
  if (name == "sampler_t") return ArgumentKind::Sampler;
  if (name == "queue_t" || name == "opencl.queue_t") return ArgumentKind::Queue;
  if (!type->isPointerTy()) return std::nullopt;
  switch (type->getPointerAddressSpace()) {
  case passes::Global: return ArgumentKind::Global;
  case passes::Constant: return ArgumentKind::Constant;
  case passes::Local: return ArgumentKind::Local;
  default: return std::nullopt;
  }
}

std::pair<uint64_t, Align> sizeAndAlignment(const Argument& argument, ArgumentKind kind) {
  if (kind == ArgumentKind::Sampler || kind == ArgumentKind::Queue)
    return {sizeof(uint64_t), Align::Of<uint64_t>()};
  if (kind != ArgumentKind::Value)
    return {sizeof(abi::MemoryArgument), Align::Of<abi::MemoryArgument>()};
  const DataLayout& layout = argument.getParent()->getDataLayout();
  Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
  return {layout.getTypeAllocSize(type),
          std::max(layout.getABITypeAlign(type), argument.getParamAlign().valueOrOne())};
}

binary::ArgumentInfo describeArgument(const Argument& argument) {
  StringRef qualifiers = textAbout(argument, "kernel_arg_type_qual");
  const auto* access = find(accessNames, textAbout(argument, "kernel_arg_access_qual"));
  uint32_t capturedAt = 0;
  to_integer(textAbout(argument, capturedAtKey), capturedAt);
  return {.name = textAbout(argument, "kernel_arg_name").str(),
          .typeName = textAbout(argument, "kernel_arg_type").str(),
          .baseTypeName = textAbout(argument, "kernel_arg_base_type").str(),
          .access =
              static_cast<ImageAccess>(access == std::end(accessNames) ? 0 : access - accessNames),
          .isConst = qualifiers.contains("const"),
          .isRestrict = qualifiers.contains("restrict"),
          .isVolatile = qualifiers.contains("volatile"),
          .capturedAt = capturedAt};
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
  binary::KernelInfo info{
      .name = kernel.getName().str(),
      .role = static_cast<binary::KernelRole>(kernel.getFnAttributeAsParsedInteger(roleKey)),
      .attributes = attributesOf(kernel),
      .requiredLocalSize = sizeAttribute(kernel, "reqd_work_group_size"),
      .uniformGroups = kernel.getFnAttribute(uniformGroups).getValueAsBool(),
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

void markAsKernel(Function& function, binary::KernelRole role,
                  ArrayRef<binary::ArgumentInfo> arguments) {
  using Info = const binary::ArgumentInfo&;
  LLVMContext& context = function.getContext();
  auto list = [&](StringRef key, auto text) {
    SmallVector<Metadata*> texts;
    for (Info argument : arguments) texts.push_back(MDString::get(context, text(argument)));
    function.setMetadata(key, MDNode::get(context, texts));
  };
  list("kernel_arg_name", [](Info each) { return each.name; });
  list("kernel_arg_type", [](Info each) { return each.baseTypeName; });
  list("kernel_arg_base_type", [](Info each) { return each.baseTypeName; });
  list("kernel_arg_type_qual",
       [](Info each) { return each.kind == ArgumentKind::Pipe ? "pipe" : ""; });
  list("kernel_arg_access_qual", [](Info each) { return accessNames[to_underlying(each.access)]; });
  list(capturedAtKey, [](Info each) { return utostr(each.capturedAt); });
  function.setMetadata("kernel_arg_addr_space", MDNode::get(context, {}));
  function.addFnAttr(roleKey, itostr(to_underlying(role)));
}

void markAsFunction(Function& kernel) {
  kernel.setMetadata("kernel_arg_addr_space", nullptr);
  kernel.setLinkage(GlobalValue::InternalLinkage);
  kernel.setCallingConv(CallingConv::SPIR_FUNC);
  for (User* user : kernel.users())
    if (auto* call = dyn_cast<CallBase>(user); call && call->getCalledFunction() == &kernel)
      call->setCallingConv(CallingConv::SPIR_FUNC);
}

} // namespace cruller::frontend
