#include "vectorizer/widen/Calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// Whether it puts a vector together for the function to return.
bool buildsResult(const Instruction& instruction) {
  return isa<InsertElementInst>(instruction) && isa<Constant>(instruction.getOperand(2)) &&
         all_of(instruction.users(), IsaPred<InsertElementInst, ReturnInst>);
}

bool canWiden(const Instruction& instruction) {
  if (isa<ReturnInst>(instruction) || buildsResult(instruction)) return true;
  Type* type = instruction.getType();
  if (!VectorType::isValidElementType(type) || type->getScalarSizeInBits() > 64) return false;
  if (auto* call = dyn_cast<CallInst>(&instruction))
    return isTriviallyVectorizable(call->getIntrinsicID()) &&
           !isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), 1, nullptr);
  return !instruction.isIntDivRem() &&
         none_of(instruction.operands(), [](Value* v) { return v->getType()->isVectorTy(); }) &&
         isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst, PHINode,
             GetElementPtrInst, LoadInst>(instruction);
}

Fields elementsReturned(ReturnInst* exit) {
  Value* result = exit->getReturnValue();
  if (!result->getType()->isVectorTy()) return {result};
  return map_to_vector<4>(seq(elementsOf(result->getType())),
                          [&](unsigned i) { return findScalarElement(result, i); });
}

/// Builds the wide form, whose last parameter is the mask and whose result is a struct of fields.
class WideForm {
public:
  WideForm(Function& callee, ArrayRef<bool> varies, unsigned lanes)
      : callee(callee), lanes(lanes), b(callee.getContext()) {
    for (Argument& argument : callee.args())
      if (varies[argument.getArgNo()]) varying.insert(&argument);
    for (size_t i = 0; i < varying.size(); ++i) varying.insert_range(varying[i]->users());
  }

  bool isPossible() const {
    for (BasicBlock& block : callee)
      if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
          exit && is_contained(elementsReturned(exit), nullptr))
        return false;
    return all_of(varying, [](Value* value) {
      auto* instruction = dyn_cast<Instruction>(value);
      return instruction ? canWiden(*instruction)
                         : VectorType::isValidElementType(value->getType());
    });
  }

  Function* build(const Twine& name) {
    auto parameters = map_to_vector(callee.args(), [&](Argument& argument) {
      return varying.contains(&argument) ? wide(argument.getType()) : argument.getType();
    });
    parameters.push_back(wide(b.getInt1Ty()));
    Type* result = callee.getReturnType();
    SmallVector<Type*> fields(elementsOf(result), wide(result->getScalarType()));
    function = Function::Create(
        FunctionType::get(StructType::get(b.getContext(), fields), parameters, false),
        Function::InternalLinkage, name, callee.getParent());

    ValueToValueMapTy copies;
    for (Argument& argument : callee.args())
      copies[&argument] = function->getArg(argument.getArgNo());
    SmallVector<ReturnInst*> returns;
    CloneFunctionBodyInto(*function, callee, copies, RF_NoModuleLevelChanges, returns);
    stripDebugInfo(*function);
    function->setMemoryEffects(MemoryEffects::readOnly());
    function->setDoesNotThrow();
    function->setWillReturn();
    function->addFnAttr(Attribute::NoInline);
    function->addFnAttr("min-legal-vector-width", "512");

    SmallVector<Instruction*> arithmetic, inserts;
    for (Value* value : varying)
      if (auto* copy = dyn_cast<Instruction>(copies[value]); copy && !isa<ReturnInst>(copy))
        (isa<InsertElementInst>(copy) ? inserts : arithmetic).push_back(copy);
    // The elements must be found while they are still scalars.
    SmallVector<Fields> results = map_to_vector(returns, elementsReturned);
    for (Instruction* instruction : arithmetic)
      instruction->mutateType(wide(instruction->getType()));
    for (auto [exit, elements] : zip(returns, results)) returnFields(*exit, elements);
    for (Instruction* insert : inserts) insert->dropAllReferences();
    for (Instruction* insert : inserts) insert->eraseFromParent();
    for (Instruction* instruction : arithmetic) widenOperands(*instruction);
    return function;
  }

private:
  Type* wide(Type* type) const { return FixedVectorType::get(type, lanes); }

  Value* wide(Value* value) {
    return value->getType()->isVectorTy() ? value : b.CreateVectorSplat(lanes, value);
  }

  void returnFields(ReturnInst& exit, Fields& elements) {
    b.SetInsertPoint(&exit);
    for (Value*& element : elements) element = wide(element);
    b.CreateAggregateRet(elements.data(), elements.size());
    exit.eraseFromParent();
  }

  void widenOperands(Instruction& instruction) {
    b.SetInsertPoint(&instruction);
    Value* replacement = nullptr;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      replacement = b.CreateMaskedGather(load->getType(), load->getPointerOperand(),
                                         load->getAlign(), std::prev(function->arg_end()));
    } else if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      auto arguments = map_to_vector(call->args(), [&](Value* argument) { return wide(argument); });
      replacement = b.CreateIntrinsic(call->getType(), call->getIntrinsicID(), arguments);
    } else if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      for (BasicBlock* from : phi->blocks()) {
        b.SetInsertPoint(from->getTerminator());
        phi->setIncomingValueForBlock(from, wide(phi->getIncomingValueForBlock(from)));
      }
    } else if (!isa<GetElementPtrInst>(instruction)) {
      for (Use& operand : instruction.operands()) operand = wide(operand);
    }
    if (!replacement) return;
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }

  Function& callee;
  unsigned lanes;
  IRBuilder<> b;
  SetVector<Value*> varying;
  Function* function = nullptr;
};

} // namespace

Fields widenCall(TileBuilder& b, CallInst& call, Part part) {
  Function* callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration() || !callee->onlyReadsMemory() || !callee->willReturn() ||
      !VectorType::isValidElementType(call.getType()->getScalarType()))
    return {};
  auto varies =
      map_to_vector(call.args(), [&](Value* value) { return !b.shapes.isUniform(value); });
  std::string name = (callee->getName() + "." + Twine(b.tile.lanes)).str();
  for (bool each : varies) name += each ? 'v' : 'u';
  Function* function = call.getModule()->getFunction(name);
  if (!function) {
    WideForm form(*callee, varies, b.tile.lanes);
    if (!form.isPossible()) return {};
    function = form.build(name);
  }

  SmallVector<Value*> arguments;
  for (auto [argument, isVarying] : zip(call.args(), varies))
    arguments.push_back(isVarying ? b.vector(argument, part) : b.scalar(argument, part.row));
  arguments.push_back(b.isMasked() ? b.mask(part)
                                   : ConstantInt::getTrue(b.wideType(b.getInt1Ty())));
  CallInst* wide = b.CreateCall(function, arguments);
  if (callee->hasFnAttribute(Attribute::Cold)) wide->addFnAttr(Attribute::Cold);
  return map_to_vector<4>(seq(elementsOf(call.getType())),
                          [&](unsigned i) { return b.CreateExtractValue(wide, i); });
}

} // namespace cruller::vectorizer
