#include "targets/cpu/fast/ExtractWords.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

constexpr unsigned wordBits = 64;

/// Where in its vector the element begins.
uint64_t bitOf(const ExtractElementInst& extract) {
  return cast<ConstantInt>(extract.getIndexOperand())->getZExtValue() *
         extract.getType()->getIntegerBitWidth();
}

bool goesToScalarRegister(const ExtractElementInst& extract) {
  Type* type = extract.getType();
  const uint64_t bits = extract.getVectorOperandType()->getPrimitiveSizeInBits();
  // The code generator loads the elements of a vector in memory one by one.
  return (type->isIntegerTy(8) || type->isIntegerTy(16) || type->isIntegerTy(32)) &&
         bits % (2 * wordBits) == 0 && isa<ConstantInt>(extract.getIndexOperand()) &&
         bitOf(extract) < bits && !isa<LoadInst>(extract.getVectorOperand()) &&
         !all_of(extract.users(), IsaPred<StoreInst, InsertElementInst>);
}

void extractTogether(ArrayRef<ExtractElementInst*> extracts) {
  IRBuilder<> builder(extracts.front());
  Value* vector = extracts.front()->getVectorOperand();
  auto* words = FixedVectorType::get(builder.getIntNTy(wordBits),
                                     vector->getType()->getPrimitiveSizeInBits() / wordBits);
  // One element's poison must not reach its neighbours.
  Value* word =
      builder.CreateExtractElement(builder.CreateBitCast(builder.CreateFreeze(vector), words),
                                   bitOf(*extracts.front()) / wordBits);
  for (ExtractElementInst* extract : extracts) {
    builder.SetInsertPoint(extract);
    extract->replaceAllUsesWith(builder.CreateTrunc(
        builder.CreateLShr(word, bitOf(*extract) % wordBits), extract->getType()));
    extract->eraseFromParent();
  }
}

} // namespace

void extractWords(Function& function) {
  for (BasicBlock& block : function) {
    MapVector<std::pair<Value*, uint64_t>, SmallVector<ExtractElementInst*>> byWord;
    for (Instruction& instruction : block)
      if (auto* extract = dyn_cast<ExtractElementInst>(&instruction);
          extract && goesToScalarRegister(*extract))
        byWord[{extract->getVectorOperand(), bitOf(*extract) / wordBits}].push_back(extract);
    for (auto& [word, extracts] : byWord)
      if (extracts.size() > 1) extractTogether(extracts);
  }
}

} // namespace cruller::cpu
