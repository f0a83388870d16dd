#include "targets/nvptx/GenericPointers.h"

#include "passes/Spaces.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cruller::nvptx {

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

void askGpuForSpaces(Function& function) {
  passes::lowerSpaceQueries(
      function, [](IRBuilderBase& builder, Value* pointer, passes::AddressSpace space) -> Value* {
        return builder.CreateIntrinsic(space == passes::Local ? Intrinsic::nvvm_isspacep_shared
                                                              : Intrinsic::nvvm_isspacep_local,
                                       {pointer});
      });
}

} // namespace cruller::nvptx
