#include "targets/nvptx/GenericPointers.h"

#include "passes/Spaces.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cruller::nvptx {
namespace {

bool isLocal(const Type* type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == passes::Local;
}

bool pointsIntoVariable(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects);
  return all_of(objects, IsaPred<GlobalVariable>);
}

/// A variable is not null, even where its address is 0.
void foldNullTest(ICmpInst& test) {
  if (test.isEquality() && isLocal(test.getOperand(0)->getType()) &&
      isa<ConstantPointerNull>(test.getOperand(1)) && pointsIntoVariable(test.getOperand(0)))
    test.replaceAllUsesWith(ConstantInt::getBool(test.getType(), !test.isTrueWhenEqual()));
}

/// The GPU's conversion only adds or subtracts the address of its window on shared memory.
void keepNull(AddrSpaceCastInst& cast) {
  Value* source = cast.getPointerOperand();
  if (pointsIntoVariable(source)) return;
  IRBuilder<> builder(&cast);
  Value* converted = builder.Insert(cast.clone());
  cast.replaceAllUsesWith(builder.CreateSelect(builder.CreateIsNull(source),
                                               Constant::getNullValue(cast.getType()), converted));
  cast.eraseFromParent();
}

} // namespace

void compareAsGeneric(Function& function) {
  auto genericSourceOf = [](Value* pointer) {
    auto* cast = dyn_cast<AddrSpaceCastInst>(pointer);
    return cast && cast->getSrcAddressSpace() == passes::Generic ? cast->getPointerOperand()
                                                                 : nullptr;
  };
  for (Instruction& test : instructions(function)) {
    if (!isa<ICmpInst>(test) || none_of(test.operands(), genericSourceOf)) continue;
    IRBuilder<> builder(&test);
    for (Use& side : test.operands()) {
      Value* source = genericSourceOf(side);
      side = source ? source : builder.CreateAddrSpaceCast(side, builder.getPtrTy(passes::Generic));
    }
  }
}

void lowerGenericPointers(Function& function, bool zeroIsReserved) {
  passes::lowerSpaceQueries(
      function, [](IRBuilderBase& builder, Value* pointer, passes::AddressSpace space) -> Value* {
        return builder.CreateIntrinsic(space == passes::Local ? Intrinsic::nvvm_isspacep_shared
                                                              : Intrinsic::nvvm_isspacep_local,
                                       {pointer});
      });

  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* test = dyn_cast<ICmpInst>(&instruction))
      foldNullTest(*test);
    else if (auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction);
             cast && (isLocal(cast->getDestTy()) || (isLocal(cast->getSrcTy()) && zeroIsReserved)))
      keepNull(*cast);
  }
}

} // namespace cruller::nvptx
