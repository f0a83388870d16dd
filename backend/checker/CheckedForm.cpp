#include "checker/CheckedForm.h"

#include "checker/Alignments.h"
#include "checker/DataBytes.h"
#include "checker/Instrument.h"
#include "passes/Debuggable.h"
#include "passes/GuardDivision.h"
#include "passes/Inline.h"
#include "passes/Kernels.h"
#include "passes/LaunchFields.h"
#include "passes/Optimizer.h"
#include "passes/ReplacePrimitives.h"
#include "passes/SubGroups.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cruller::checker {
namespace {

using abi::Launch;
using abi::checked::Item;
using abi::checked::Object;
using abi::checked::Space;
using passes::Primitive;

/// Most shadows turn out to be zero, and most private variables fit into registers.
constexpr StringLiteral pipeline =
    "sroa,sccp,early-cse,instsimplify,simplifycfg<no-speculate-blocks>,adce";

/// So that the groups that the driver chooses are like those of the fast form.
constexpr binary::Size3 tile{16, 1, 1};

Value* lowered(IRBuilderBase& builder, Value* item, Primitive primitive, Instruction& call) {
  auto element = [&](Value* record, size_t offset) {
    return loadUnchecked(builder, call.getType(), record, offset + passes::offsetOfDimension(call));
  };
  if (const std::optional<size_t> offset = passes::launchFieldOf(primitive))
    return element(loadUnchecked(builder, builder.getPtrTy(), item, offsetof(Item, launch)),
                   *offset);
  switch (primitive) {
  case Primitive::GlobalId: return element(item, offsetof(Item, globalId));
  case Primitive::LocalId: return element(item, offsetof(Item, localId));
  case Primitive::GroupId: return element(item, offsetof(Item, groupId));
  case Primitive::LocalSize: return element(item, offsetof(Item, localSize));
  default: llvm_unreachable("a primitive that the checked form has no use for");
  }
}

Space spaceOf(binary::ArgumentKind kind) {
  switch (kind) {
  case binary::ArgumentKind::Global: return Space::Global;
  case binary::ArgumentKind::Constant: return Space::Constant;
  case binary::ArgumentKind::Local: return Space::Local;
  case binary::ArgumentKind::Image: return Space::Image;
  default: return Space::Driver;
  }
}

/// Null if unknown.
const DIType* pointeeOf(const Argument& parameter) {
  const DISubprogram* source = parameter.getParent()->getSubprogram();
  if (!source || parameter.getArgNo() + 1 >= source->getType()->getTypeArray().size())
    return nullptr;
  const auto* pointer = dyn_cast_or_null<DIDerivedType>(
      underlying(source->getType()->getTypeArray()[parameter.getArgNo() + 1]));
  return pointer ? underlying(pointer->getBaseType()) : nullptr;
}

/// Empty unless it is a struct or a vector.
std::vector<uint8_t> dataBytesOfElement(const DIType* type) {
  // No work-item copies a struct that is as large as a whole buffer.
  constexpr uint64_t largestCopied = 1 << 16;
  if (!isa_and_present<DICompositeType>(type) || type->getSizeInBits() / 8 > largestCopied)
    return {};
  return dataBytes(type, NamedPadding::IsPadding);
}

Variable variableOf(const Argument& parameter, const binary::ArgumentInfo& argument) {
  Variable variable{.name = argument.name, .space = spaceOf(argument.kind)};
  // SPIR-V need not name it.
  if (variable.name.empty()) variable.name = "argument " + std::to_string(parameter.getArgNo());
  if (const DIType* pointee = pointeeOf(parameter)) {
    variable.elementSize = pointee->getSizeInBits() / 8;
    variable.dataBytes = dataBytesOfElement(pointee);
  }
  return variable;
}

/// One kernel on its way to the checked form.
class CheckedKernel {
public:
  CheckedKernel(Function& kernel, binary::KernelInfo& info, const Flattener& flattener,
                ArrayRef<GlobalVariable*> programVariables)
      : info_(info), source_(kernel.getSubprogram()), tables_(*kernel.getParent()) {
    buildEntry(kernel);
    flattener.flatten(*entry_);
    passes::lowerSubGroupIds(*entry_);
    tables_.subGroupSize = info.subGroupSize;
    for (GlobalVariable* variable : programVariables) roots_[variable] = add(*variable);
    placeLocalVariables();
    instrument(*entry_, flattener, tables_, roots_, info.arguments.size());
    lowerPrimitives();
  }

  /// Once the function that it was made from is gone.
  void finish(passes::Optimizer* optimizer) {
    entry_->setName(info_.name + ".checked");
    entry_->setSubprogram(source_);
    passes::guardDivision(*entry_);
    if (optimizer) optimizer->run(*entry_, pipeline);

    // Any value may be spilled.
    const DataLayout& layout = entry_->getDataLayout();
    uint64_t stackSize = 0;
    for (Instruction& instruction : instructions(*entry_))
      if (auto* variable = dyn_cast<AllocaInst>(&instruction))
        stackSize += *variable->getAllocationSize(layout) + variable->getAlign().value();
      else if (instruction.getType()->isSized())
        stackSize += layout.getTypeAllocSize(instruction.getType());

    const std::string symbol = "__cruller_checked_" + info_.name;
    tables_.write(symbol, *entry_, stackSize);
    info_.versions.push_back({.form = binary::Form::Checked, .symbol = symbol, .tile = tile});
  }

private:
  Value* baseOf(IRBuilderBase& builder, unsigned index, Type* type) {
    Value* base = loadUnchecked(builder, type, sharedObject(builder, entry_->getArg(0), index),
                                offsetof(Object, base));
    roots_[base] = index;
    return base;
  }

  void buildEntry(Function& kernel) {
    LLVMContext& context = kernel.getContext();
    IRBuilder<> builder(context);
    entry_ = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                              GlobalValue::InternalLinkage, "", kernel.getParent());
    builder.SetInsertPoint(BasicBlock::Create(context, "", entry_));
    Value* launch =
        loadUnchecked(builder, builder.getPtrTy(), entry_->getArg(0), offsetof(Item, launch));
    Value* block = loadUnchecked(builder, builder.getPtrTy(), launch, offsetof(Launch, arguments));
    roots_[block] = info_.arguments.size();

    SmallVector<Value*> arguments;
    for (auto [parameter, argument] : zip(kernel.args(), info_.arguments)) {
      const unsigned index = tables_.add(variableOf(parameter, argument));
      const Space space = tables_.variables[index].space;
      if (space == Space::Global || space == Space::Constant ||
          argument.kind == binary::ArgumentKind::Pipe) {
        // A pointer into shared virtual memory need not be its object's start.
        arguments.push_back(loadUnchecked(builder, parameter.getType(), block, argument.offset));
        roots_[arguments.back()] = index;
      } else if (space != Space::Driver)
        arguments.push_back(baseOf(builder, index, parameter.getType()));
      else if (parameter.hasByValAttr())
        arguments.push_back(fieldAt(builder, block, argument.offset));
      else
        arguments.push_back(loadUnchecked(builder, parameter.getType(), block, argument.offset));
    }
    tables_.add({.space = Space::Driver});

    // Inlining moves variables to the entry block, and leaves the rest of the code in this one.
    BasicBlock* body = BasicBlock::Create(context, "", entry_);
    builder.CreateBr(body);
    builder.SetInsertPoint(body);
    builder.CreateCall(&kernel, arguments)
        ->setAttributes(kernel.getAttributes().removeFnAttributes(context));
    builder.CreateRetVoid();
  }

  unsigned add(GlobalVariable& variable) {
    SmallVector<DIGlobalVariableExpression*> sources;
    variable.getDebugInfo(sources);
    const DataLayout& layout = variable.getDataLayout();
    const bool isLocal = variable.getAddressSpace() == passes::Local;
    const Space space = variable.isConstant() ? Space::Constant : Space::Global;
    const DIVariable* source = sources.empty() ? nullptr : sources.front()->getVariable();
    const DIType* element = isLocal && source ? innermostElement(source->getType()) : nullptr;
    return tables_.add({.name = variable.getName().str(),
                        .space = isLocal ? Space::Local : space,
                        .source = source,
                        .address = isLocal ? nullptr : &variable,
                        .size = layout.getTypeAllocSize(variable.getValueType()),
                        .elementSize = elementSizeOf(variable.getValueType(), layout),
                        .dataBytes = dataBytesOfElement(element)});
  }

  /// The runtime gives each its memory.
  void placeLocalVariables() {
    for (GlobalVariable* variable : passes::localVariablesOf(*entry_)) {
      convertUsersOfConstantsToInstructions({variable}, entry_);
      IRBuilder<> builder(entry_->getEntryBlock().getTerminator());
      const unsigned index = add(*variable);
      info_.localMemorySize += tables_.variables[index].size;
      variable->replaceUsesWithIf(baseOf(builder, index, variable->getType()), [&](Use& use) {
        auto* user = dyn_cast<Instruction>(use.getUser());
        return user && user->getFunction() == entry_;
      });
    }
  }

  void lowerPrimitives() {
    passes::replacePrimitives(*entry_, [&](Instruction& call, Primitive primitive) -> Value* {
      IRBuilder<> builder(&call);
      if (primitive == Primitive::MaxSubGroupSize) return builder.getInt32(info_.subGroupSize);
      return lowered(builder, entry_->getArg(0), primitive, call);
    });
  }

  binary::KernelInfo& info_;
  DISubprogram* source_;
  Tables tables_;
  Roots roots_;
  Function* entry_ = nullptr;
};

} // namespace

void buildCheckedForm(Module& module, TargetMachine& machine, std::span<binary::KernelInfo> kernels,
                      bool optimises) {
  std::vector<GlobalVariable*> programVariables;
  for (GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() != passes::Local && !variable.hasAppendingLinkage() &&
        variable.getSection() != "llvm.metadata" && !variable.isDeclaration())
      programVariables.push_back(&variable);
  // Or the inliner would fold their reads, also those that are out of bounds.
  for (GlobalVariable* variable : programVariables) variable->setExternallyInitialized(true);
  // `restrict` is a promise that the kernel under test may well break.
  for (Function& function : module)
    for (Argument& argument : function.args())
      if (!function.isDeclaration()) argument.removeAttr(Attribute::NoAlias);

  restoreAlignments(module);
  const Flattener flattener(module, optimises);
  std::vector<CheckedKernel> checked;
  checked.reserve(kernels.size());
  for (auto [kernel, info] : zip_equal(passes::kernelsOf(module), kernels))
    checked.emplace_back(*kernel, info, flattener, programVariables);

  // The entries have no names yet.
  for (bool changed = true; std::exchange(changed, false);)
    for (Function& function : make_early_inc_range(module))
      if (function.hasName() && function.use_empty()) {
        function.eraseFromParent();
        changed = true;
      }
  for (Function& function : module)
    if (function.hasName()) passes::guardDivision(function);

  passes::Optimizer optimizer(machine);
  for (CheckedKernel& kernel : checked) kernel.finish(optimises ? &optimizer : nullptr);
  passes::dropDebugAddressSpaces(module);
}

} // namespace cruller::checker
