#include "targets/nvptx/LocalNull.h"

#include "passes/Inline.h"
#include "passes/Primitives.h"
#include "targets/nvptx/Entry.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

bool isLocal(const Type* type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == passes::Local;
}

/// Those of `local` arguments do too, since the dynamic shared memory is one.
bool pointsIntoVariable(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, IsaPred<GlobalVariable>);
}

// These two return whether they leave code that would take a variable at 0 for null.

bool foldNullTest(ICmpInst& test) {
  if (!test.isEquality() || !isLocal(test.getOperand(0)->getType())) return false;
  const auto variables = count_if(test.operand_values(), pointsIntoVariable);
  if (variables != 1 || none_of(test.operand_values(), IsaPred<ConstantPointerNull>))
    return variables != 2;
  test.replaceAllUsesWith(ConstantInt::getBool(test.getType(), !test.isTrueWhenEqual()));
  return false;
}

/// The GPU's conversion only adds or subtracts the address of its window on shared memory.
bool keepNull(AddrSpaceCastInst& cast) {
  Value* source = cast.getPointerOperand();
  if (!(isLocal(cast.getSrcTy()) || isLocal(cast.getDestTy())) || pointsIntoVariable(source))
    return false;
  IRBuilder<> builder(&cast);
  Value* converted = builder.Insert(cast.clone());
  cast.replaceAllUsesWith(builder.CreateSelect(builder.CreateIsNull(source),
                                               Constant::getNullValue(cast.getType()), converted));
  cast.eraseFromParent();
  return isLocal(source->getType());
}

GlobalVariable* addLocalBytes(Module& module, uint64_t size, const Twine& name = "") {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
  return new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                            UndefValue::get(type), name, nullptr, GlobalValue::NotThreadLocal,
                            passes::Local);
}

/// Which variable comes first is the assembler's choice, so each gets room before it.
void pad(GlobalVariable& variable) {
  const DataLayout& layout = variable.getDataLayout();
  const Align room = variable.getPointerAlignment(layout);
  GlobalVariable* padded = addLocalBytes(
      *variable.getParent(), room.value() + layout.getTypeAllocSize(variable.getValueType()));
  padded->takeName(&variable);
  padded->setAlignment(room);
  padded->copyMetadata(&variable, room.value());
  IRBuilder<> constants(variable.getContext());
  variable.replaceAllUsesWith(
      constants.CreateInBoundsPtrAdd(padded, constants.getInt64(room.value())));
  variable.eraseFromParent();
}

void reserveZero(Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals())
    if (isLocal(variable.getType()) && !variable.isDeclaration()) variables.push_back(&variable);
  for (GlobalVariable* variable : variables) pad(*variable);

  // Dynamic shared memory follows the variables, so a kernel that uses it must keep one.
  GlobalVariable* first = addLocalBytes(module, 1, "__cruller_first");
  for (Function& entry : module)
    if (entry.getCallingConv() == CallingConv::PTX_Kernel &&
        is_contained(passes::localVariablesOf(entry), &dynamicSharedMemory(module)))
      new StoreInst(ConstantInt::get(Type::getInt8Ty(module.getContext()), 0), first,
                    /*isVolatile=*/true, entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

} // namespace

void keepLocalNullApart(Module& module, bool zeroIsReserved) {
  bool zeroMatters = false;
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* test = dyn_cast<ICmpInst>(&instruction))
        zeroMatters |= foldNullTest(*test);
      else if (auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction))
        zeroMatters |= keepNull(*cast);
    }
  }
  if (zeroMatters && !zeroIsReserved) reserveZero(module);
}

} // namespace cruller::nvptx
