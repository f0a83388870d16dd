#include "targets/cpu/PlainForm.h"

#include "cruller/PlainForm.h"
#include "passes/CallGraph.h"
#include "passes/Debuggable.h"
#include "passes/GuardDivision.h"
#include "passes/Primitives.h"
#include "targets/cpu/fast/MemoryAccess.h"
#include "targets/cpu/plain/DebugInfo.h"
#include "targets/cpu/plain/DebuggerConvention.h"
#include "targets/cpu/plain/PlainPrimitives.h"
#include "targets/cpu/plain/SpaceQueries.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// An upper bound: unoptimised code may give each value a slot of its own.
uint64_t frameSize(Function& function) {
  const DataLayout& layout = function.getDataLayout();
  auto slot = [&](Type* type) {
    return type->isSized() ? alignTo(layout.getTypeAllocSize(type), 8) : 0;
  };
  uint64_t size = 4 * abi::memoryAlignment;
  for (Argument& argument : function.args())
    size += 2 * slot(argument.hasByValAttr() ? argument.getParamByValType() : argument.getType());
  for (Instruction& instruction : instructions(function)) {
    size += slot(instruction.getType());
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      size += variable->getAllocationSize(layout).value_or(TypeSize::getZero()) +
              variable->getAlign().value();
  }
  return size;
}

/// The front end has refused recursion.
uint64_t stackSize(Function& function, DenseMap<Function*, uint64_t>& known) {
  if (function.isDeclaration()) return 0;
  if (uint64_t size = known.lookup(&function)) return size;
  uint64_t deepest = 0;
  for (Instruction& instruction : instructions(function))
    if (Function* callee = passes::calleeOf(instruction))
      deepest = std::max(deepest, stackSize(*callee, known));
  return known[&function] = frameSize(function) + deepest;
}

Value* loadArgument(IRBuilderBase& builder, PlainPrimitives& primitives, Value* block,
                    const Argument& parameter, const binary::ArgumentInfo& info) {
  Value* place = builder.CreateConstGEP1_64(builder.getInt8Ty(), block, info.offset);
  if (parameter.hasByValAttr()) return place;
  if (info.kind != binary::ArgumentKind::Local)
    return builder.CreateAlignedLoad(parameter.getType(), place, Align(1));
  return builder.CreatePtrAdd(primitives.localMemory(builder),
                              builder.CreateLoad(builder.getInt64Ty(), place));
}

/// Makes abi::PlainKernel::entry.
Function* buildEntry(Function& kernel, const binary::KernelInfo& info, PlainPrimitives& primitives,
                     bool hasBarriers) {
  LLVMContext& context = kernel.getContext();
  Function* entry = Function::Create(
      FunctionType::get(Type::getVoidTy(context), {PointerType::get(context, 0)}, false),
      GlobalValue::InternalLinkage, "cruller_call_" + info.name, kernel.getParent());
  // Both sides must agree on the registers that pass vectors.
  for (StringRef key : {"target-cpu", "target-features", "min-legal-vector-width"})
    if (kernel.hasFnAttribute(key)) entry->addFnAttr(kernel.getFnAttribute(key));

  IRBuilder<> builder(BasicBlock::Create(context, "", entry));
  builder.CreateStore(entry->getArg(0), &primitives.state());
  Value* block = primitives.argumentBlock(builder);
  SmallVector<Value*> arguments;
  for (const Argument& parameter : kernel.args())
    arguments.push_back(
        loadArgument(builder, primitives, block, parameter, info.arguments[parameter.getArgNo()]));
  CallInst* call = builder.CreateCall(&kernel, arguments);
  call->setCallingConv(kernel.getCallingConv());
  call->setAttributes(kernel.getAttributes().removeFnAttributes(context));
  primitives.finish(builder, hasBarriers);
  return entry;
}

/// What the debugger's scripts need to know of a kernel before it first runs.
json::Object describe(Function& kernel, const binary::KernelInfo& info) {
  json::Array functions, arguments;
  for (Function* function : passes::reachableFrom(kernel))
    if (DISubprogram* subprogram = function->getSubprogram())
      functions.push_back(json::fixUTF8(subprogram->getName()));
  for (const binary::ArgumentInfo& argument : info.arguments) {
    using enum binary::ArgumentKind;
    json::Object entry{{"name", argument.name}, {"offset", argument.offset}};
    if (argument.kind == Global || argument.kind == Constant) entry["memory"] = "buffer";
    if (argument.kind == Local) entry["memory"] = "local";
    arguments.push_back(std::move(entry));
  }
  return json::Object{{"name", info.name},
                      {"functions", std::move(functions)},
                      {"arguments", std::move(arguments)}};
}

/// Debuggers unwind a parked work-item from its frame pointer, and a running one from anywhere.
void prepareFrames(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    function.addFnAttr("frame-pointer", "all");
    function.setUWTableKind(UWTableKind::Async);
  }
}

} // namespace

void buildPlainForm(Module& module, TargetMachine& /*machine*/,
                    std::span<Function* const> functions, std::span<binary::KernelInfo> kernels) {
  LLVMContext& context = module.getContext();
  for (Function& function : module) {
    passes::guardDivision(function);
    allowUnalignedBuffers(function);
  }
  passes::inlineBuiltins(module);
  adoptDebuggerConvention(module);

  PlainPrimitives primitives(module);
  answerSpaceQueries(module, primitives.state());
  auto* focusType = ArrayType::get(Type::getInt64Ty(context), sizeof(abi::Focus) / 8);
  GlobalVariable& focuses =
      primitives.makeVariable(ArrayType::get(focusType, kernels.size()), "__cruller_focus");

  json::Array descriptions;
  DenseMap<Function*, uint64_t> stackSizes;
  for (auto [index, kernel, info] : enumerate(functions, kernels)) {
    bool hasBarriers = passes::reachesBarrier(*kernel);
    if (hasBarriers) primitives.recordReturns(*kernel);
    Function* entry = buildEntry(*kernel, info, primitives, hasBarriers);

    IRBuilder<> constants(context);
    Constant* record = ConstantStruct::getAnon(
        {entry, primitives.text(info.name), constants.getInt64(stackSize(*entry, stackSizes)),
         cast<Constant>(constants.CreateConstGEP1_64(focusType, &focuses, index)),
         constants.getInt64(info.subGroupSize)});
    auto* symbol = new GlobalVariable(module, record->getType(), true, GlobalValue::ExternalLinkage,
                                      record, "__cruller_plain_" + info.name);
    info.versions.push_back({.form = binary::Form::Plain, .symbol = symbol->getName().str()});
    descriptions.push_back(describe(*kernel, info));
  }

  passes::dropUnusedBuiltins(module);
  primitives.lowerAll();
  prepareFrames(module);

  std::string table;
  raw_string_ostream(table) << json::Value(
      json::Object{{"version", abi::launchVersion}, {"kernels", std::move(descriptions)}});
  Constant* bytes = ConstantDataArray::getString(context, table, /*AddNull=*/false);
  exposeToScripts(*new GlobalVariable(module, bytes->getType(), true, GlobalValue::InternalLinkage,
                                      bytes, "__cruller_kernels"));
  exposeToScripts(focuses);
  adaptDebugInfo(module, primitives.state());
}

} // namespace cruller::cpu
