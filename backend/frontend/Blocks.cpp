#include "frontend/Blocks.h"

#include "frontend/KernelMetadata.h"
#include "passes/Kernels.h"
#include "passes/Primitives.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

using binary::ArgumentKind;

/// CLK_ENQUEUE_FAILURE
constexpr int enqueueFailure = -101;

/// A literal starts with its size, its alignment and a pointer to its code.
constexpr unsigned headerFields = 3;

/// Further pointers, as in a large array, stay in the literal as they are.
constexpr size_t mostCaptures = 64;

/// The functions that take a block, and the position of its code. Its literal follows.
constexpr std::pair<StringLiteral, unsigned> blockUsers[] = {
    {"__enqueue_kernel_basic", 3},
    {"__enqueue_kernel_varargs", 3},
    {"__enqueue_kernel_basic_events", 6},
    {"__enqueue_kernel_events_varargs", 6},
    {"__get_kernel_work_group_size_impl", 0},
    {"__get_kernel_preferred_work_group_size_multiple_impl", 0},
    {"__get_kernel_sub_group_count_for_ndrange_impl", 1},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", 1}};

/// The operands that name each block's code.
MapVector<Function*, SmallVector<Use*>> findBlocks(Module& module) {
  MapVector<Function*, SmallVector<Use*>> blocks;
  for (auto [name, position] : blockUsers)
    if (Function* user = module.getFunction(name))
      for (User* each : user->users()) {
        auto* call = dyn_cast<CallInst>(each);
        if (!call || call->arg_size() < position + 2) continue;
        Use& code = call->getArgOperandUse(position);
        auto* block = dyn_cast<Function>(code->stripPointerCasts());
        if (block && !block->isDeclaration() && !block->arg_empty())
          blocks[block].push_back(&code);
        else
          module.getContext().emitError("'" + call->getFunction()->getName() +
                                        "' uses a block that is not known when it is compiled");
      }
  return blocks;
}

/// Only after -g may the result say why a command was refused.
void hideErrorCodes(Function& function) {
  for (User* user : function.users()) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call || !call->getType()->isIntegerTy(32)) continue;
    IRBuilder<> builder(call->getNextNode());
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    Value* failed = builder.CreateIsNotNull(call);
    Value* code =
        builder.CreateSelect(failed, builder.getInt32(enqueueFailure), builder.getInt32(0));
    call->replaceUsesWithIf(code, [&](Use& use) { return use.getUser() != failed; });
  }
}

/// Clang's kernel for a block does nothing but call the function that the user wrote.
Function& bodyOf(Function& block) {
  auto* call = dyn_cast<CallInst>(&block.getEntryBlock().front());
  Function* callee = call ? call->getCalledFunction() : nullptr;
  const bool forwards = callee && !callee->isDeclaration() &&
                        isa<ReturnInst>(call->getNextNode()) &&
                        equal(call->args(), make_pointer_range(block.args()));
  return forwards ? *callee : block;
}

/// Makes the kernel of one block.
class BlockKernel {
public:
  BlockKernel(Function& block, Type* literal, Align alignment)
      : block_(block), body_(bodyOf(block)), layout_(block.getDataLayout()), literal_(literal),
        alignment_(alignment) {}

  void build() {
    add({.name = "block", .baseTypeName = "block"}, PointerType::getUnqual(block_.getContext()));
    for (Argument& own : drop_begin(body_.args()))
      add({.name = own.getName().str(), .baseTypeName = "void*"}, own.getType());
    if (auto* fields = dyn_cast<StructType>(literal_))
      for (unsigned i = headerFields; i < fields->getNumElements(); ++i)
        findCaptures(fields->getElementType(i),
                     layout_.getStructLayout(fields)->getElementOffset(i));

    Function* kernel = cloneBody();
    restorePointers(*kernel);
    markAsKernel(*kernel, binary::KernelRole::Block, arguments_);
    for (StringRef key : {StringRef(uniformGroups), StringRef(flushesDenormals)})
      if (block_.hasFnAttribute(key)) kernel->addFnAttr(block_.getFnAttribute(key));
  }

private:
  void add(binary::ArgumentInfo argument, Type* type) {
    arguments_.push_back(std::move(argument));
    types_.push_back(type);
  }

  void findCaptures(Type* type, uint64_t offset) {
    if (captured_.size() == mostCaptures) return;
    if (auto* structure = dyn_cast<StructType>(type)) {
      for (auto [index, field] : enumerate(structure->elements()))
        findCaptures(field, offset + layout_.getStructLayout(structure)->getElementOffset(index));
    } else if (auto* array = dyn_cast<ArrayType>(type)) {
      Type* element = array->getElementType();
      for (uint64_t index : seq(std::min<uint64_t>(array->getNumElements(), mostCaptures)))
        findCaptures(element, offset + index * layout_.getTypeAllocSize(element));
    } else {
      capture(type, offset);
    }
  }

  void capture(Type* type, uint64_t offset) {
    binary::ArgumentInfo argument{.name = nameAt(offset),
                                  .baseTypeName = "void*",
                                  .capturedAt = static_cast<uint32_t>(offset)};
    Type* passed = type;
    if (auto* opaque = dyn_cast<TargetExtType>(type)) {
      if (opaque->getName() == "spirv.Image")
        argument.baseTypeName = "image_t";
      else if (opaque->getName() == "spirv.Pipe")
        argument.kind = ArgumentKind::Pipe;
      else
        return;
    } else if (!type->isPointerTy() ||
               is_contained({passes::Private, passes::Local}, type->getPointerAddressSpace())) {
      return;
    } else if (type->getPointerAddressSpace() == passes::Generic) {
      // A child cannot reach its parent's private or local memory.
      passed = PointerType::get(type->getContext(), passes::Global);
    }
    add(std::move(argument), passed);
    captured_.push_back(type);
  }

  /// Debug information describes each captured variable by its offset in the literal.
  std::string nameAt(uint64_t offset) const {
    for (Instruction& instruction : body_.getEntryBlock())
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
        if (equal(record.getExpression()->getElements(),
                  ArrayRef<uint64_t>{dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset}))
          return record.getVariable()->getName().str();
    return "capture" + utostr(captured_.size());
  }

  /// A copy and no call, so that the debugger shows one frame.
  Function* cloneBody() {
    auto* type = FunctionType::get(Type::getVoidTy(block_.getContext()), types_, false);
    Function* kernel = Function::Create(type, GlobalValue::ExternalLinkage, "", block_.getParent());
    auto* literal = CastInst::CreatePointerBitCastOrAddrSpaceCast(kernel->getArg(0),
                                                                  body_.getArg(0)->getType());
    ValueToValueMapTy map;
    map[body_.getArg(0)] = literal;
    for (Argument& own : drop_begin(body_.args())) map[&own] = kernel->getArg(own.getArgNo());
    SmallVector<ReturnInst*> returns;
    CloneFunctionInto(kernel, &body_, map, CloneFunctionChangeType::LocalChangesOnly, returns);
    literal->insertBefore(kernel->getEntryBlock().begin());

    kernel->takeName(&body_);
    body_.setName(kernel->getName());
    kernel->addParamAttr(0, Attribute::getWithByValType(block_.getContext(), literal_));
    kernel->addParamAttr(0, Attribute::getWithAlignment(block_.getContext(), alignment_));
    return kernel;
  }

  void restorePointers(Function& kernel) const {
    IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
    for (auto [argument, type] : zip(drop_begin(kernel.args(), body_.arg_size()), captured_)) {
      const uint64_t offset = arguments_[argument.getArgNo()].capturedAt;
      Value* place = builder.CreatePtrAdd(kernel.getArg(0), builder.getInt64(offset));
      const Align alignment = commonAlignment(alignment_, offset);
      Value* value = &argument;
      if (type->isPointerTy())
        value = builder.CreateAddrSpaceCast(
            builder.CreatePtrAdd(value,
                                 builder.CreateAlignedLoad(builder.getInt64Ty(), place, alignment)),
            type);
      builder.CreateAlignedStore(value, place, alignment);
    }
  }

  Function& block_;
  Function& body_;
  const DataLayout& layout_;
  Type* literal_;
  const Align alignment_;
  std::vector<binary::ArgumentInfo> arguments_;
  SmallVector<Type*> types_;
  /// For the last of the arguments, the types that they have in the literal.
  SmallVector<Type*> captured_;
};

/// At the end of the module.
void addKernel(Function& block, const Use& code) {
  const Value* literal = code.getUser()->getOperand(code.getOperandNo() + 1)->stripPointerCasts();
  const Align alignment = std::max(literal->getPointerAlignment(block.getDataLayout()), Align(8));
  if (const auto* variable = dyn_cast<AllocaInst>(literal))
    BlockKernel(block, variable->getAllocatedType(), alignment).build();
  else if (const auto* variable = dyn_cast<GlobalVariable>(literal))
    BlockKernel(block, variable->getValueType(), alignment).build();
  else
    block.getContext().emitError("cannot tell what the block '" + block.getName() + "' captures");
}

} // namespace

void prepareBlocks(Module& module, const binary::BuildOptions& options) {
  for (const auto& [block, uses] : findBlocks(module)) {
    markAsFunction(*block);
    block->addFnAttr(uniformGroups, toStringRef(options.uniformWorkGroupSize));
    if (options.denormsAreZero) block->addFnAttr(flushesDenormals);
  }
  if (options.lineTables) return;
  for (Function& function : module)
    if (function.getName().starts_with("__enqueue_kernel_") ||
        function.getName().starts_with("_Z14enqueue_marker"))
      hideErrorCodes(function);
}

void buildBlockKernels(Module& module) {
  // A block may enqueue itself, so all are numbered before any is copied.
  const auto blocks = findBlocks(module);
  size_t index = passes::kernelsOf(module).size();
  for (const auto& [code, uses] : blocks) {
    Constant* number = ConstantInt::get(Type::getInt64Ty(module.getContext()), index++);
    for (Use* use : uses) use->set(ConstantExpr::getIntToPtr(number, use->get()->getType()));
  }
  for (const auto& [code, uses] : blocks) addKernel(*code, *uses.front());

  // Calls of a block are direct, so nothing reads the pointer in its literal.
  for (Function& function : module)
    if (function.getName().contains("_block_invoke"))
      function.replaceUsesWithIf(ConstantPointerNull::get(function.getType()),
                                 [](Use& use) { return !isa<CallBase>(use.getUser()); });
}

} // namespace cruller::frontend
