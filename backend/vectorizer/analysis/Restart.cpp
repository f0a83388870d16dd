#include "vectorizer/analysis/Restart.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

SmallVector<const Value*> objectsOf(const Instruction& access) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(getLoadStorePointerOperand(&access), objects, nullptr, 0);
  return objects;
}

/// It has an effect only so that LLVM leaves it in its place.
bool isInert(const Instruction& instruction) {
  return markerOf(&instruction) || passes::primitiveOf(&instruction) == passes::Primitive::Converge;
}

class Reads {
public:
  explicit Reads(AAResults& aliases) : aliases(aliases) {}

  void note(const Instruction& instruction) {
    if (isa<LoadInst>(instruction))
      objects.insert_range(objectsOf(instruction));
    else
      anything |= instruction.mayReadFromMemory() && !isInert(instruction);
  }

  bool allowRepeating(const Instruction& instruction) {
    if (!instruction.mayWriteToMemory() || isInert(instruction)) return true;
    if (isa<LoadInst>(instruction)) return true;
    if (!isa<StoreInst>(instruction) || !cast<StoreInst>(instruction).isSimple() || anything)
      return false;
    return all_of(objectsOf(instruction), [&](const Value* written) {
      auto* variable = dyn_cast<GlobalVariable>(written);
      return (variable && variable->hasAttribute(temporaryAttribute)) ||
             all_of(objects, [&](const Value* read) { return aliases.isNoAlias(written, read); });
    });
  }

private:
  AAResults& aliases;
  SmallPtrSet<const Value*, 8> objects;
  bool anything = false;
};

} // namespace

Instruction& findPointOfNoReturn(const BlockOrder& order, AAResults& aliases) {
  Reads reads(aliases);
  for (BasicBlock* block : order.blocks()) {
    const Loop* loop = order.loops().getLoopFor(block);
    if (loop && loop->isOutermost() && loop->getHeader() == block)
      for (BasicBlock* inside : loop->blocks())
        for (Instruction& instruction : *inside) reads.note(instruction);

    for (Instruction& instruction : *block) {
      if (!reads.allowRepeating(instruction))
        return loop ? loop->getOutermostLoop()->getLoopPreheader()->back() : instruction;
      reads.note(instruction);
    }
  }
  return order.blocks().back()->back();
}

} // namespace cruller::vectorizer
