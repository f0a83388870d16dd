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

Function& declareEntry(Function& kernel, const binary::KernelInfo& info) {
  LLVMContext& context = kernel.getContext();
  AttrBuilder grid(context);
  grid.addByValAttr(ArrayType::get(Type::getInt64Ty(context), sizeof(abi::Grid) / 8))
      .addAlignmentAttr(gridAlignment);
  SmallVector<Type*> types{PointerType::get(context, passes::Private)};
  SmallVector<AttributeSet> attributes{AttributeSet::get(context, grid)};
  for (auto [argument, described] : zip_equal(kernel.args(), info.arguments)) {
    bool isOffset = described.kind == binary::ArgumentKind::Local;
    types.push_back(isOffset ? Type::getInt32Ty(context) : argument.getType());
    attributes.push_back(isOffset ? AttributeSet() : argument.getAttributes());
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

class Lowering {
public:
  Lowering(CallInst& call, Value& grid) : builder_(&call), call_(call), grid_(grid) {}

  Value* lower(Primitive primitive) {
    using namespace Intrinsic;
    switch (primitive) {
    case Primitive::GlobalId:
      return builder_.CreateAdd(
          builder_.CreateAdd(builder_.CreateMul(groupInGrid(), localSize()), localId()),
          inDimension(offsetof(abi::Grid, firstGlobalId)));
    case Primitive::LocalId: return localId();
    case Primitive::LocalSize: return localSize();
    case Primitive::GroupId:
      return builder_.CreateAdd(groupInGrid(), inDimension(offsetof(abi::Grid, firstGroup)));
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
  Value* field(size_t offset) {
    return builder_.CreateLoad(
        call_.getType(), builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), &grid_, offset));
  }

  Value* inDimension(size_t offset) {
    return field(offset + sizeof(uint64_t) * passes::dimensionOf(&call_));
  }

  Value* specialRegister(std::array<Intrinsic::ID, 3> ids) {
    return builder_.CreateZExt(builder_.CreateIntrinsic(ids[passes::dimensionOf(&call_)], {}),
                               call_.getType());
  }

#define SPECIAL_REGISTER(name)                                                                     \
  specialRegister({Intrinsic::nvvm_read_ptx_sreg_##name##_x,                                       \
                   Intrinsic::nvvm_read_ptx_sreg_##name##_y,                                       \
                   Intrinsic::nvvm_read_ptx_sreg_##name##_z})
  Value* localId() { return SPECIAL_REGISTER(tid); }
  Value* localSize() { return SPECIAL_REGISTER(ntid); }
  Value* groupInGrid() { return SPECIAL_REGISTER(ctaid); }
#undef SPECIAL_REGISTER

  IRBuilder<> builder_;
  CallInst& call_;
  Value& grid_;
};

void narrowScope(Instruction& atomic) {
  bool inGroup = any_of(atomic.operands(), [](Value* operand) {
    return operand->getType() == PointerType::get(operand->getContext(), passes::Local);
  });
  setAtomicSyncScopeID(&atomic,
                       atomic.getContext().getOrInsertSyncScopeID(inGroup ? "block" : "device"));
}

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

void skipBeyondRange(Function& kernel) {
  BasicBlock& start = kernel.getEntryBlock();
  IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  Value* index = builder.CreateSub(passes::emit(builder, Primitive::GlobalId),
                                   passes::emit(builder, Primitive::GlobalOffset));
  Value* isBeyond = builder.CreateICmpUGE(index, passes::emit(builder, Primitive::GlobalSize));
  Instruction* end = SplitBlockAndInsertIfThen(isBeyond, builder.GetInsertPoint(), true);
  ReplaceInstWithInst(end, ReturnInst::Create(kernel.getContext()));
}

Function& makeEntry(Function& kernel, const binary::KernelInfo& info, binary::Form form) {
  Function& entry = declareEntry(kernel, info);
  entry.setName(symbolFor(info.name));
  entry.splice(entry.end(), &kernel);
  entry.setSubprogram(kernel.getSubprogram());

  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  GlobalVariable& shared = dynamicSharedMemory(*entry.getParent());
  // Every work-item stores the same bytes before it reads them, so none need wait.
  if (form == binary::Form::Plain)
    builder.CreateMemCpy(&shared, gridAlignment, entry.getArg(0), gridAlignment, sizeof(abi::Grid));
  for (auto [argument, parameter] : zip_equal(kernel.args(), drop_begin(entry.args()))) {
    Value* value = &parameter;
    if (parameter.getType() != argument.getType())
      value =
          builder.CreateInBoundsPtrAdd(&shared, builder.CreateZExt(value, builder.getInt64Ty()));
    argument.replaceAllUsesWith(value);
  }
  kernel.eraseFromParent();
  return entry;
}

void lowerPrimitives(Module& module, binary::Form form) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (instruction.isAtomic()) narrowScope(instruction);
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
