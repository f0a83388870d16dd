#include "passes/SubGroups.h"

#include "binary/SubGroups.h"
#include "cruller/Launch.h"
#include "passes/CallGraph.h"
#include "passes/Convergence.h"
#include "passes/Kernels.h"
#include "passes/ReplacePrimitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cruller::passes {
namespace {

constexpr uint64_t largestGpuGroup = 1024;

/// The primitive. Null in a program without collectives.
Function* collectiveMemoryOf(Module& module) {
  auto found =
      find_if(module, [](Function& f) { return primitiveOf(f) == Primitive::CollectiveMemory; });
  return found == module.end() ? nullptr : &*found;
}

/// Sub-groups are fastest where they divide the rows of a group. A kernel that calls sub-group
/// functions has groups to suit them, but a 2-D one that only calls collectives may well run 8
/// by 8.
bool mayHaveShortRows(Function& kernel, const binary::KernelInfo& info,
                      binary::SubGroupSizes sizes) {
  if (info.requiredLocalSize) return info.requiredLocalSize->front() % sizes.usual == sizes.least;
  if (!collectiveMemoryOf(*kernel.getParent())) return false;
  bool collects = false, readsRow = false;
  for (Function* function : reachableFrom(kernel)) {
    StringRef name = function->getName();
    if (name.contains("sub_group_") && !primitiveOf(*function)) return false;
    collects |= primitiveOf(*function) == Primitive::SubGroupId;
    for (Instruction& call : instructions(function))
      if (Function* callee = calleeOf(call))
        readsRow |= is_contained({"_Z12get_local_idj", "_Z13get_global_idj"}, callee->getName()) &&
                    PatternMatch::match(call.getOperand(0), PatternMatch::m_One());
  }
  return collects && readsRow;
}

uint32_t subGroupSizeOf(Function& kernel, const binary::KernelInfo& info,
                        binary::SubGroupSizes sizes) {
  const MDNode* attribute = kernel.getMetadata("intel_reqd_sub_group_size");
  if (!attribute) return mayHaveShortRows(kernel, info, sizes) ? sizes.least : sizes.usual;
  uint64_t size = mdconst::extract<ConstantInt>(attribute->getOperand(0))->getZExtValue();
  if (isPowerOf2_64(size) && size >= sizes.least && size <= sizes.most) return size;

  SmallVector<uint32_t> offered;
  for (uint32_t each = sizes.least; each <= sizes.most; each *= 2) offered.push_back(each);
  kernel.getContext().emitError(
      formatv("kernel '{0}' requires sub-groups of {1} work-items, but the device has those of {2}",
              kernel.getName(), size, make_range(offered.begin(), offered.end())));
  return sizes.usual;
}

void defineCollectiveMemory(Function& primitive, uint64_t subGroups) {
  auto* type = ArrayType::get(Type::getInt64Ty(primitive.getContext()), 2 * subGroups);
  auto* memory = new GlobalVariable(
      *primitive.getParent(), type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
      "__cruller_collectives", nullptr, GlobalValue::NotThreadLocal, Local);
  memory->setAlignment(Align::Of<uint64_t>());
  for (User* call : make_early_inc_range(primitive.users())) {
    call->replaceAllUsesWith(memory);
    cast<Instruction>(call)->eraseFromParent();
  }
  primitive.eraseFromParent();
}

} // namespace

void prepareSubGroups(Module& module, binary::ProgramInfo& info) {
  const binary::SubGroupSizes sizes = binary::subGroupSizes(info.target.architecture);
  uint32_t smallest = sizes.usual;
  for (auto [function, kernel] : zip_equal(kernelsOf(module), info.kernels)) {
    kernel.subGroupSize = subGroupSizeOf(*function, kernel, sizes);
    smallest = std::min(smallest, kernel.subGroupSize);
  }

  const bool isGpu = info.target.architecture == binary::Architecture::Nvptx;
  if (Function* primitive = collectiveMemoryOf(module))
    defineCollectiveMemory(*primitive,
                           (isGpu ? largestGpuGroup : abi::maxWorkGroupSize) / smallest);
  if (isGpu) for_each(module, lowerSubGroupSize);
  keepLoopsConverged(module);
}

Value* emitLocalLinearId(IRBuilderBase& builder) {
  Value* id = emit(builder, Primitive::LocalId, 2);
  for (unsigned dimension : {1, 0}) {
    id = builder.CreateNUWMul(id, emit(builder, Primitive::LocalSize, dimension));
    id = builder.CreateNUWAdd(id, emit(builder, Primitive::LocalId, dimension));
  }
  return id;
}

void lowerSubGroupSize(Function& function) {
  replacePrimitives(function, [](Instruction& call, Primitive called) -> Value* {
    if (called != Primitive::SubGroupSize) return nullptr;
    IRBuilder<> builder(&call);
    auto narrow = [&](Primitive primitive, unsigned dimension = 0) {
      return builder.CreateTrunc(emit(builder, primitive, dimension), call.getType());
    };
    Value *most = narrow(Primitive::MaxSubGroupSize), *items = narrow(Primitive::LocalSize, 0);
    for (unsigned dimension : {1, 2})
      items = builder.CreateMul(items, narrow(Primitive::LocalSize, dimension));
    Value* left = builder.CreateSub(items, builder.CreateMul(narrow(Primitive::SubGroupId), most));
    return builder.CreateBinaryIntrinsic(Intrinsic::umin, most, left);
  });
}

void lowerSubGroupIds(Function& function) {
  lowerSubGroupSize(function);
  replacePrimitives(function, [](Instruction& call, Primitive called) -> Value* {
    if (called != Primitive::SubGroupId && called != Primitive::SubGroupLocalId) return nullptr;
    IRBuilder<> builder(&call);
    Value* id = emitLocalLinearId(builder);
    Value* size = builder.CreateZExt(emit(builder, Primitive::MaxSubGroupSize), id->getType());
    return called == Primitive::SubGroupId ? builder.CreateUDiv(id, size)
                                           : builder.CreateURem(id, size);
  });
}

} // namespace cruller::passes
