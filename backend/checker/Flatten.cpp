#include "checker/Flatten.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "passes/CallGraph.h"
#include "passes/InlineCalls.h"
#include "passes/Kernels.h"
#include "passes/NarrowAccesses.h"
#include "passes/Primitives.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace cruller::checker {
namespace {

constexpr StringLiteral builtinBranch = "cruller.builtin";

SetVector<Function*> userFunctions(Module& module) {
  SetVector<Function*> found(from_range, passes::kernelsOf(module));
  for (size_t i = 0; i < found.size(); ++i)
    for (Instruction& instruction : instructions(*found[i]))
      if (Function* callee = passes::calleeOf(instruction);
          callee && !callee->isDeclaration() && builtinName(*callee).empty())
        found.insert(callee);
  return found;
}

/// Any other built-in stays a call, whose result is taken to depend on all of its arguments.
bool isLookedInto(Function& builtin) {
  StringRef name = builtinName(builtin);
  if (name.contains("image")) return false;
  return is_contained({"cross", "select", "shuffle", "shuffle2", "upsample"}, name) ||
         name.starts_with("bitfield_") || name.ends_with("fence") ||
         any_of(builtin.getFunctionType()->subtypes(), IsaPred<PointerType>) ||
         any_of(passes::reachableFrom(builtin),
                [](Function* callee) { return passes::primitiveOf(*callee).has_value(); });
}

} // namespace

StringRef builtinName(const Function& function) {
  return function.hasFnAttribute(builtins::builtinAttribute) ? builtins::nameOf(function.getName())
                                                             : "";
}

StringRef builtinName(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() ? builtinName(*call->getCalledFunction()) : "";
}

bool isBranchOfBuiltin(const Instruction& branch) { return branch.hasMetadata(builtinBranch); }

Flattener::Flattener(Module& module, bool usesRegisters) : module_(module) {
  const SetVector<Function*> user = userFunctions(module);
  for (Function& function : module) {
    if (function.isDeclaration() || user.contains(&function) || !isLookedInto(function)) continue;
    inlined_.insert(&function);
    for (BasicBlock& block : function)
      block.getTerminator()->setMetadata(builtinBranch, MDNode::get(module.getContext(), {}));
  }
  for (Function* function : user) {
    inlined_.insert(function);
    removeUnreachableBlocks(*function);
    passes::narrowLoads(*function);
    for (Instruction& instruction : make_early_inc_range(instructions(*function)))
      if (instruction.isLifetimeStartOrEnd())
        instruction.eraseFromParent();
      else if (passes::calleeOf(instruction))
        markCall(cast<CallInst>(instruction));
      else
        hideOperands(instruction);
    markVariables(*function, usesRegisters);
  }
}

Value* Flattener::emit(IRBuilderBase& builder, Marker marker, Type* result,
                       ArrayRef<Value*> arguments) {
  Function*& function = markerFunctions_[{static_cast<unsigned>(marker), result}];
  if (!function) {
    auto types = map_to_vector(arguments, [](Value* value) { return value->getType(); });
    function = Function::Create(FunctionType::get(result, types, false),
                                GlobalValue::ExternalLinkage, "cruller.marker", module_);
    markers_[function] = marker;
  }
  return builder.CreateCall(function, arguments);
}

/// The inliner simplifies what it copies, and to it a division by zero, or a lane that does not
/// exist, never happens.
void Flattener::hideOperands(Instruction& instruction) {
  auto hide = [&](Use& operand) {
    IRBuilder<> builder(&instruction);
    operand = emit(builder, Marker::Hidden, operand->getType(), operand.get());
  };
  if (instruction.isIntDivRem()) for_each(instruction.operands(), hide);
  if (!isa<ExtractElementInst, InsertElementInst>(instruction)) return;
  Use& lane = instruction.getOperandUse(instruction.getNumOperands() - 1);
  if (!isa<Constant>(lane)) hide(lane);
}

void Flattener::markCall(CallInst& call) {
  StringRef name = builtinName(call);
  IRBuilder<> builder(&call);
  if (name == "barrier" || name == "work_group_barrier") {
    emit(builder, Marker::Barrier, builder.getVoidTy(), call.getArgOperand(0));
    call.eraseFromParent();
  } else if (name.starts_with("async_work_group")) {
    Value* hash = builder.getInt64(0);
    for (Value* argument : drop_end(call.args()))
      hash = builder.CreateAdd(builder.CreateMul(hash, builder.getInt64(0x9e3779b97f4a7c15)),
                               builder.CreateBitOrPointerCast(argument, builder.getInt64Ty()));
    call.replaceAllUsesWith(emit(builder, Marker::BeginCopy, call.getType(),
                                 {hash, call.getArgOperand(call.arg_size() - 1)}));
    builder.SetInsertPoint(call.getNextNode());
    emit(builder, Marker::EndCopy, builder.getVoidTy(), {});
  } else if (name == "wait_group_events") {
    emit(builder, Marker::AwaitCopies, builder.getVoidTy(),
         {call.getArgOperand(0),
          builder.CreateAddrSpaceCast(call.getArgOperand(1), builder.getPtrTy(passes::Generic))});
  }
}

/// Only whole scalars and vectors go to registers: splitting arrays would delete their overruns.
void Flattener::markVariables(Function& function, bool usesRegisters) {
  SmallVector<AllocaInst*> variables, promoted;
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);

  for (AllocaInst* variable : variables) {
    const auto records = findDVRDeclares(variable);
    const DILocalVariable* source = records.empty() ? nullptr : records.front()->getVariable();
    const bool promotes = (usesRegisters || !source) && isAllocaPromotable(variable);
    if (promotes) promoted.push_back(variable);

    IRBuilder<> builder(function.getContext());
    Value* number = builder.getInt32(declarations_.size());
    declarations_.push_back(source);
    auto markBefore = [&](Instruction* next) {
      builder.SetInsertPoint(next);
      if (promotes)
        builder.CreateStore(emit(builder, Marker::Undefined, variable->getAllocatedType(), number),
                            variable);
      else
        emit(builder, Marker::Declare, builder.getVoidTy(), {variable, number});
    };
    // A variable in a loop is new in each round. A jump may pass a declaration by.
    if (source && !source->isParameter()) markBefore(records.front()->getMarker()->MarkedInstr);
    if (promotes || !source || source->isParameter()) markBefore(variable->getNextNode());
  }
  DominatorTree dominators(function);
  PromoteMemToReg(promoted, dominators);
}

void Flattener::flatten(Function& entry) const {
  SmallVector<CallBase*> calls;
  for (Instruction& instruction : instructions(entry))
    if (passes::calleeOf(instruction)) calls.push_back(cast<CallBase>(&instruction));
  passes::inlineCalls(std::move(calls),
                      [&](Function* callee) { return inlined_.contains(callee); });
  removeUnreachableBlocks(entry);
  for (Instruction& instruction : make_early_inc_range(instructions(entry)))
    if (auto* call = dyn_cast<CallInst>(&instruction); call && markerOf(*call) == Marker::Hidden) {
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
}

std::optional<Marker> Flattener::markerOf(const CallInst& call) const {
  auto found = markers_.find(call.getCalledFunction());
  return found == markers_.end() ? std::nullopt : std::optional(found->second);
}

const DILocalVariable* Flattener::variableOf(const CallInst& call) const {
  return declarations_[cast<ConstantInt>(call.getArgOperand(call.arg_size() - 1))->getZExtValue()];
}

} // namespace cruller::checker
