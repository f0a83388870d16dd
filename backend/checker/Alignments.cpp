#include "checker/Alignments.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace cruller::checker {
namespace {

bool hasLooseTypes(Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  auto isLooseAlias = [](const DIType* type) {
    return type->getTag() == dwarf::DW_TAG_typedef && type->getAlignInBits() != 0;
  };
  return any_of(finder.types(), isLooseAlias) ||
         any_of(module.getIdentifiedStructTypes(), std::mem_fn(&StructType::isPacked));
}

/// Whether the address is that of a number in an array, which the access takes for a wider type.
bool widensElement(Instruction& access) {
  Value* address = getLoadStorePointerOperand(&access);
  if (auto* cast = dyn_cast<AddrSpaceCastOperator>(address)) address = cast->getPointerOperand();
  auto* step = dyn_cast<GEPOperator>(address);
  if (!step) return false;
  Type* element = step->getResultElementType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  return (element->isIntegerTy() || element->isFloatingPointTy()) &&
         element->getPrimitiveSizeInBits() < getLoadStoreType(&access)->getPrimitiveSizeInBits();
}

} // namespace

void restoreAlignments(Module& module) {
  if (hasLooseTypes(module)) return;
  for (Function& function : module) {
    // An optimiser makes such accesses of its own.
    if (!function.getSubprogram() || function.getSubprogram()->isOptimized()) continue;
    for (Instruction& access : instructions(function))
      if (isa<LoadInst, StoreInst>(access) && widensElement(access))
        setLoadStoreAlignment(&access,
                              module.getDataLayout().getABITypeAlign(getLoadStoreType(&access)));
  }
}

} // namespace cruller::checker
