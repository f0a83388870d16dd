#include "targets/nvptx/Entry.h"

#include "cruller/Grid.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::nvptx {
namespace {

constexpr Align gridAlignment = Align::Of<abi::Grid>();

/// PTX takes fewer names than OpenCL C, and has a few functions of its own.
std::string symbolFor(StringRef name) {
  bool fits = isAlpha(name.front()) &&
              all_of(name, [](char c) { return isAlnum(c) || c == '_'; }) &&
              !is_contained({"WARP_SZ", "free", "malloc", "vprintf"}, name);
  return fits ? name.str() : "kernel$" + toHex(name);
}

Function& declareEntry(Function& kernel, const binary::KernelInfo& info,
                       const ExtraParameters& extra) {
  LLVMContext& context = kernel.getContext();
  SmallVector<Type*> types{PointerType::get(context, passes::Private)};
  SmallVector<AttributeSet> attributes{
      ExtraParameters::recordAttributes(context, sizeof(abi::Grid))};
  for (auto [argument, described] : zip_equal(kernel.args(), info.arguments)) {
    bool isOffset = described.kind == binary::ArgumentKind::Local;
    types.push_back(isOffset ? Type::getInt32Ty(context) : argument.getType());
    attributes.push_back(isOffset ? AttributeSet() : argument.getAttributes());
  }
  for (const ExtraParameters::Parameter& parameter : extra.all()) {
    types.push_back(parameter.standIn->getType());
    attributes.push_back(parameter.attributes);
  }

  Function* entry = Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                                     GlobalValue::ExternalLinkage, "", kernel.getParent());
  entry->setCallingConv(CallingConv::PTX_Kernel);
  entry->setAttributes(
      AttributeList::get(context, kernel.getAttributes().getFnAttrs(), {}, attributes));
  if (const auto& size = info.requiredLocalSize;
      size && (*size)[0] * (*size)[1] * (*size)[2] <= 1024)
    entry->addFnAttr("nvvm.maxntid",
                     formatv("{0},{1},{2}", (*size)[0], (*size)[1], (*size)[2]).str());
  return *entry;
}

/// For each dimension.
using SpecialRegister = std::array<Intrinsic::ID, 3>;

#define SPECIAL_REGISTER(name)                                                                     \
  {Intrinsic::nvvm_read_ptx_sreg_##name##_x, Intrinsic::nvvm_read_ptx_sreg_##name##_y,             \
   Intrinsic::nvvm_read_ptx_sreg_##name##_z}
constexpr SpecialRegister threadInBlock = SPECIAL_REGISTER(tid);
constexpr SpecialRegister blockSize = SPECIAL_REGISTER(ntid);
constexpr SpecialRegister blockInGrid = SPECIAL_REGISTER(ctaid);
#undef SPECIAL_REGISTER

Value* read(IRBuilderBase& builder, const SpecialRegister& name, unsigned dimension) {
  return builder.CreateIntrinsic(name[dimension], {});
}

/// In 32 bits, since no grid is longer than abi::longestGrid.
Value* placeInGrid(IRBuilderBase& builder, unsigned dimension) {
  Value* first = builder.CreateMul(read(builder, blockInGrid, dimension),
                                   read(builder, blockSize, dimension), "", true, true);
  return builder.CreateAdd(first, read(builder, threadInBlock, dimension), "", true, true);
}

Value* fieldOf(IRBuilderBase& builder, Value& grid, Type* type, size_t offset) {
  return builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(&grid, builder.getInt64(offset)));
}

class Lowering {
public:
  Lowering(CallInst& call, Value& grid) : builder_(&call), call_(call), grid_(grid) {}

  Value* lower(Primitive primitive) {
    using namespace Intrinsic;
    switch (primitive) {
    case Primitive::GlobalId:
      return builder_.CreateAdd(widen(placeInGrid(builder_, dimension())),
                                inDimension(offsetof(abi::Grid, firstGlobalId)));
    case Primitive::LocalId: return widen(read(builder_, threadInBlock, dimension()));
    case Primitive::LocalSize: return widen(read(builder_, blockSize, dimension()));
    case Primitive::GroupId:
      return builder_.CreateAdd(widen(read(builder_, blockInGrid, dimension())),
                                inDimension(offsetof(abi::Grid, firstGroup)));
    case Primitive::GlobalOffset: return inDimension(offsetof(abi::Grid, launch.globalOffset));
    case Primitive::GlobalSize: return inDimension(offsetof(abi::Grid, launch.globalSize));
    case Primitive::EnqueuedLocalSize: return inDimension(offsetof(abi::Grid, launch.localSize));
    case Primitive::GroupCount: return inDimension(offsetof(abi::Grid, launch.groupCount));
    case Primitive::WorkDim: return field(offsetof(abi::Grid, launch.workDim));
    case Primitive::PrintfBuffer: return field(offsetof(abi::Grid, launch.printfBuffer));
    case Primitive::LocalMemory: return &dynamicSharedMemory(*call_.getModule());
    case Primitive::Barrier:
      return builder_.CreateIntrinsic(nvvm_barrier_cta_sync_aligned_all, {builder_.getInt32(0)});
    default: llvm_unreachable("a primitive of a feature that the device lacks");
    }
  }

private:
  Value* field(size_t offset) { return fieldOf(builder_, grid_, call_.getType(), offset); }

  Value* inDimension(size_t offset) { return field(offset + sizeof(uint64_t) * dimension()); }

  unsigned dimension() const { return passes::dimensionOf(&call_); }
  Value* widen(Value* value) { return builder_.CreateZExt(value, call_.getType()); }

  IRBuilder<> builder_;
  CallInst& call_;
  Value& grid_;
};

} // namespace

GlobalVariable& dynamicSharedMemory(Module& module) {
  constexpr StringLiteral name = "__cruller_shared";
  if (GlobalVariable* found = module.getNamedGlobal(name)) return *found;
  auto* memory = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0),
                                    false, GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                    GlobalValue::NotThreadLocal, passes::Local);
  memory->setAlignment(Align(abi::memoryAlignment));
  return *memory;
}

void skipBeyondRange(Function& entry) {
  BasicBlock& start = entry.getEntryBlock();
  IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  Value* width =
      fieldOf(builder, *entry.getArg(0), builder.getInt32Ty(), offsetof(abi::Grid, width));
  Value* isBeyond = builder.CreateICmpUGE(placeInGrid(builder, 0), width);
  Instruction* end = SplitBlockAndInsertIfThen(isBeyond, builder.GetInsertPoint(), true);
  ReplaceInstWithInst(end, ReturnInst::Create(entry.getContext()));
}

Function& makeEntry(Function& kernel, const binary::KernelInfo& info, const ExtraParameters& extra,
                    binary::Form form) {
  Function& entry = declareEntry(kernel, info, extra);
  entry.setName(symbolFor(info.name));
  entry.splice(entry.end(), &kernel);
  entry.setSubprogram(kernel.getSubprogram());

  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  GlobalVariable& shared = dynamicSharedMemory(*entry.getParent());
  // Every work-item stores the same bytes before it reads them, so none need wait.
  if (form == binary::Form::Plain)
    builder.CreateMemCpy(&shared, gridAlignment, entry.getArg(0), gridAlignment, sizeof(abi::Grid));
  for (auto [argument, parameter] : zip_first(kernel.args(), drop_begin(entry.args()))) {
    Value* value = &parameter;
    if (parameter.getType() != argument.getType())
      value =
          builder.CreateInBoundsPtrAdd(&shared, builder.CreateZExt(value, builder.getInt64Ty()));
    argument.replaceAllUsesWith(value);
  }
  for (auto [added, parameter] :
       zip_equal(extra.all(), drop_begin(entry.args(), 1 + kernel.arg_size())))
    added.standIn->replaceAllUsesWith(&parameter);
  kernel.eraseFromParent();
  return entry;
}

void lowerPrimitives(Module& module, binary::Form form) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      std::optional<Primitive> primitive = passes::primitiveOf(&instruction);
      if (!primitive) continue;
      Value& grid = form == binary::Form::Plain ? static_cast<Value&>(dynamicSharedMemory(module))
                                                : *function.getArg(0);
      instruction.replaceAllUsesWith(Lowering(cast<CallInst>(instruction), grid).lower(*primitive));
      instruction.eraseFromParent();
    }
  }
}

} // namespace cruller::nvptx
