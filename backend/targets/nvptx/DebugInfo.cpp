#include "targets/nvptx/DebugInfo.h"

#include "cruller/Launch.h"
#include "passes/Debuggable.h"
#include "passes/Primitives.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::nvptx {
namespace {

/// DW_AT_address_class, from the PTX Writer's Guide to Interoperability. Generic has none.
std::optional<unsigned> addressClassOf(unsigned space) {
  constexpr unsigned global = 5, shared = 8;
  if (space == passes::Local) return shared;
  if (space == passes::Global || space == passes::Constant) return global;
  return std::nullopt;
}

void remapPointerTypes(Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  // A type's address space cannot be changed, only the type be replaced.
  ValueToValueMapTy replacements;
  SmallVector<DIDerivedType*> pointers;
  for (DIType* type : finder.types()) {
    auto* old = dyn_cast<DIDerivedType>(type);
    if (!old || !old->getDWARFAddressSpace()) continue;
    pointers.push_back(DIDerivedType::getDistinct(
        module.getContext(), old->getTag(), old->getName(), nullptr, 0, nullptr, old->getBaseType(),
        old->getSizeInBits(), old->getAlignInBits(), 0,
        addressClassOf(*old->getDWARFAddressSpace()), std::nullopt, old->getFlags()));
    replacements.MD()[old].reset(pointers.back());
    replacements.MD()[pointers.back()].reset(pointers.back());
  }

  ValueMapper mapper(replacements, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs);
  constexpr unsigned baseTypeOperand = 5;
  for (DIDerivedType* pointer : pointers)
    if (DIType* base = pointer->getBaseType())
      pointer->replaceOperandWith(baseTypeOperand, mapper.mapMDNode(*base));
  for (DICompileUnit* unit : module.debug_compile_units()) mapper.mapMDNode(*unit);
  for (GlobalVariable& variable : module.globals()) mapper.remapGlobalObjectMetadata(variable);
  for (Function& function : module) mapper.remapFunction(function);
}

/// cuda-gdb cannot read a structure that stays in the parameter space.
void copyStructureArguments(Function& function) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  for (Argument& argument : function.args()) {
    if (!argument.hasByValAttr() || !argument.isUsedByMetadata()) continue;
    Type* type = argument.getParamByValType();
    Align alignment = argument.getParamAlign().valueOrOne();
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(alignment);
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, alignment, &argument, alignment,
                         function.getDataLayout().getTypeAllocSize(type));
  }
}

class IdVariables {
public:
  explicit IdVariables(Function& function)
      : scope_(*function.getSubprogram()), debug_(*function.getParent(), false, scope_.getUnit()),
        builder_(&function.getEntryBlock(),
                 function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {
    // Without a line, this code belongs to the prologue, and breakpoints stop after it.
    builder_.SetCurrentDebugLocation({});
  }

  void addId(StringRef name, Primitive primitive) {
    Value* ids = declare(name, triple(), ArrayType::get(builder_.getInt64Ty(), 3));
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      builder_.CreateStore(passes::emit(builder_, primitive, dimension),
                           builder_.CreateConstGEP1_64(builder_.getInt64Ty(), ids, dimension));
  }

  void addLaunch() {
    Metadata* members[] = {
        member("work_dim", offsetof(abi::Launch, workDim),
               debug_.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned)),
        member("global_offset", offsetof(abi::Launch, globalOffset), triple()),
        member("global_size", offsetof(abi::Launch, globalSize), triple()),
        member("local_size", offsetof(abi::Launch, localSize), triple()),
        member("group_count", offsetof(abi::Launch, groupCount), triple())};
    DIType* launch = debug_.createStructType(
        nullptr, "cl_launch_t", nullptr, 0, 8 * offsetof(abi::Launch, arguments), 0,
        DINode::FlagZero, nullptr, debug_.getOrCreateArray(members));
    Value* record = passes::emit(builder_, Primitive::LocalMemory);
    DIType* pointer = debug_.createPointerType(launch, 64, 0, addressClassOf(passes::Local));
    builder_.CreateStore(record, declare("cl_launch", pointer, record->getType()));
  }

private:
  DIType* triple() {
    return debug_.createArrayType(
        3 * 64, 0, debug_.createBasicType("unsigned long", 64, dwarf::DW_ATE_unsigned),
        debug_.getOrCreateArray(debug_.getOrCreateSubrange(0, 3)));
  }

  DIType* member(StringRef name, size_t offset, DIType* type) {
    return debug_.createMemberType(nullptr, name, nullptr, 0, type->getSizeInBits(), 0, 8 * offset,
                                   DINode::FlagZero, type);
  }

  Value* declare(StringRef name, DIType* description, Type* type) {
    auto* slot = new AllocaInst(type, passes::Private, name, builder_.GetInsertBlock()->begin());
    debug_.insertDeclare(
        slot,
        debug_.createAutoVariable(&scope_, name, scope_.getFile(), scope_.getLine(), description),
        debug_.createExpression(),
        DILocation::get(slot->getContext(), scope_.getLine(), 0, &scope_),
        builder_.GetInsertPoint());
    return slot;
  }

  DISubprogram& scope_;
  DIBuilder debug_;
  IRBuilder<> builder_;
};

} // namespace

void adaptDebugInfo(Module& module) {
  // The code generator gives each variable the class of the place where it lies.
  passes::dropDebugAddressSpaces(module);
  remapPointerTypes(module);
  // The debugger's scripts tell kernels from the host's functions by their producer.
  constexpr unsigned producerOperand = 1;
  for (DICompileUnit* unit : module.debug_compile_units())
    unit->replaceOperandWith(producerOperand,
                             MDString::get(module.getContext(), "clang version " LLVM_VERSION_STRING
                                                                " (Cruller; NVPTX)"));
  for (Function& function : module) {
    if (!function.getSubprogram()) continue;
    function.getSubprogram()->replaceLinkageName(nullptr);
    IdVariables variables(function);
    variables.addId("cl_global_id", Primitive::GlobalId);
    variables.addId("cl_local_id", Primitive::LocalId);
    variables.addId("cl_group_id", Primitive::GroupId);
    variables.addLaunch();
    copyStructureArguments(function);
  }
}

} // namespace cruller::nvptx
