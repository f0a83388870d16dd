#include "targets/nvptx/Images.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "cruller/ImageDescriptor.h"
#include "passes/CallGraph.h"
#include "passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

/// In instructions. Copies of a larger kernel would cost more build time than they save.
constexpr unsigned largestKernel = 4000;
constexpr int64_t layoutOffset = offsetof(abi::Image, format.layout);

struct FieldLoad {
  LoadInst* load;
  int64_t offset;
};

SmallVector<FieldLoad> fieldLoadsOf(Argument& image) {
  SmallVector<FieldLoad> found;
  for (Instruction& instruction : instructions(*image.getParent())) {
    int64_t offset = 0;
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                 load->getDataLayout()) == &image)
      found.push_back({load, offset});
  }
  return found;
}

/// The tests of its layout that ordinary code makes to read an image.
SmallVector<LoadInst*> layoutLoadsOf(Argument& argument, const binary::KernelInfo& info) {
  SmallVector<LoadInst*> found;
  if (info.arguments[argument.getArgNo()].access == binary::ImageAccess::ReadOnly)
    for (auto [load, offset] : fieldLoadsOf(argument))
      if (offset == layoutOffset && load->getType()->isIntegerTy(32)) found.push_back(load);
  return found;
}

Function* copyAssuming(abi::PixelLayout layout, Function& kernel, const binary::KernelInfo& info) {
  ValueToValueMapTy values;
  Function* copy = CloneFunction(&kernel, values);
  for (Argument& argument : copy->args())
    for (LoadInst* load : layoutLoadsOf(argument, info))
      load->replaceAllUsesWith(ConstantInt::get(load->getType(), layout));
  return copy;
}

/// Runs `copy` in place of the kernel's own code where all images that it reads have this layout.
void divertTo(Function& copy, abi::PixelLayout layout, Function& kernel,
              const binary::KernelInfo& info) {
  IRBuilder<> builder(&kernel.getEntryBlock(),
                      kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* matches = builder.getTrue();
  for (Argument& argument : kernel.args()) {
    if (layoutLoadsOf(argument, info).empty()) continue;
    Value* actual = builder.CreateLoad(
        builder.getInt32Ty(), builder.CreatePtrAdd(&argument, builder.getInt64(layoutOffset)));
    matches = builder.CreateAnd(builder.CreateICmpEQ(actual, builder.getInt32(layout)), matches);
  }
  Instruction* end = SplitBlockAndInsertIfThen(matches, builder.GetInsertPoint(), true);
  builder.SetInsertPoint(end);
  CallInst* call =
      builder.CreateCall(&copy, SmallVector<Value*>(make_pointer_range(kernel.args())));
  call->setAttributes(copy.getAttributes().removeFnAttributes(kernel.getContext()));
  ReplaceInstWithInst(end, ReturnInst::Create(kernel.getContext()));
  InlineFunctionInfo inlined;
  if (InlineFunction(*call, inlined).isSuccess()) copy.eraseFromParent();
}

} // namespace

void adaptImageFunctions(Module& module) {
  SetVector<Function*> imageCode;
  for (Function& function : module)
    if (function.hasFnAttribute(builtins::builtinAttribute) &&
        builtins::nameOf(function.getName()).contains("_image"))
      imageCode.insert_range(passes::reachableFrom(function));

  for (Function* function : imageCode) {
    for (Instruction& instruction : instructions(*function)) {
      instruction.setMetadata(LLVMContext::MD_loop, nullptr);
      if (isa<IntToPtrInst>(instruction))
        instruction.setMetadata(pixelsTag, MDNode::get(module.getContext(), {}));
      if (isa<LoadInst, StoreInst>(instruction) &&
          getLoadStoreAlignment(&instruction) == Align(1) &&
          getLoadStoreAddressSpace(&instruction) == passes::Global)
        setLoadStoreAlignment(
            &instruction, module.getDataLayout().getABITypeAlign(getLoadStoreType(&instruction)));
    }
  }
}

void versionByImageLayout(Function& kernel, const binary::KernelInfo& info) {
  auto isRead = [&](Argument& argument) { return !layoutLoadsOf(argument, info).empty(); };
  if (none_of(kernel.args(), isRead) || kernel.getInstructionCount() > largestKernel) return;
  Function* bytes = copyAssuming(abi::LayoutFourBytes, kernel, info);
  Function* words = copyAssuming(abi::LayoutFourWords, kernel, info);
  divertTo(*bytes, abi::LayoutFourBytes, kernel, info);
  divertTo(*words, abi::LayoutFourWords, kernel, info);
}

std::vector<uint32_t> passDescriptors(Function& kernel, const binary::KernelInfo& info,
                                      ExtraParameters& extra) {
  // The rest of the room is for textures.
  constexpr size_t mostDescriptors = 12;
  std::vector<uint32_t> passed;
  for (auto [argument, described] : zip_equal(kernel.args(), info.arguments)) {
    if (described.kind != binary::ArgumentKind::Image || passed.size() == mostDescriptors) continue;
    const SmallVector<FieldLoad> loads = fieldLoadsOf(argument);
    Value* copy =
        loads.empty() ? nullptr : extra.addRecord(kernel.getContext(), sizeof(abi::Image));
    if (!copy) continue;
    passed.push_back(argument.getArgNo());
    for (auto [load, offset] : loads) {
      IRBuilder<> builder(load);
      load->setOperand(LoadInst::getPointerOperandIndex(),
                       builder.CreateInBoundsPtrAdd(copy, builder.getInt64(offset)));
    }
  }
  return passed;
}

} // namespace cruller::nvptx
