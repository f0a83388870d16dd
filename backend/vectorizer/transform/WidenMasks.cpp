#include "vectorizer/transform/WidenMasks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

/// Longer ones belong to narrower elements, and are best left as bytes.
bool isMask(const Value* value) {
  auto* type = dyn_cast<FixedVectorType>(value->getType());
  return type && type->isIntOrIntVectorTy(1) && type->getNumElements() <= 8;
}

class MaskWidener {
public:
  explicit MaskWidener(Function& function) : builder(function.getContext()) {
    for (BasicBlock* block : ReversePostOrderTraversal(&function))
      for (Instruction& instruction : *block)
        if (isMask(&instruction)) masks.push_back(&instruction);
  }

  void run() {
    for (Instruction* mask : masks) wide[mask] = widen(*mask);
    for (Instruction* mask : masks)
      if (auto* phi = dyn_cast<PHINode>(mask))
        for (auto [from, value] : zip(phi->blocks(), phi->incoming_values()))
          cast<PHINode>(wide[phi])->addIncoming(wideOf(value), from);

    for (Instruction* mask : masks)
      for (Use& use : make_early_inc_range(mask->uses()))
        if (auto* user = cast<Instruction>(use.getUser());
            user != wide[mask] && !isRebuilt(*user)) {
          builder.SetInsertPoint(user);
          use.set(builder.CreateIsNeg(wide[mask]));
        }
    for (Instruction* mask : masks)
      if (isRebuilt(*mask)) {
        mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
        doomed.push_back(mask);
      }
    for (Instruction* mask : doomed) mask->eraseFromParent();
  }

private:
  /// Whether the instruction has a wide form made of its operands' wide forms.
  static bool isRebuilt(const Instruction& instruction) {
    if (isa<ShuffleVectorInst>(instruction) && !isMask(instruction.getOperand(0))) return false;
    return isMask(&instruction) &&
           (instruction.isBitwiseLogicOp() ||
            isa<PHINode, SelectInst, FreezeInst, ShuffleVectorInst>(instruction));
  }

  Type* wideType(const Value* mask) { return mask->getType()->getWithNewBitWidth(32); }

  Value* wideOf(Value* mask) {
    Value* found = wide.lookup(mask);
    return found ? found : builder.CreateSExt(mask, wideType(mask));
  }

  Value* widen(Instruction& mask) {
    builder.SetInsertPoint(std::next(mask.getIterator()));
    if (!isRebuilt(mask)) return builder.CreateSExt(&mask, wideType(&mask));

    builder.SetInsertPoint(&mask);
    if (auto* phi = dyn_cast<PHINode>(&mask))
      return builder.CreatePHI(wideType(phi), phi->getNumIncomingValues());
    // The machine has no poison, so `select a, b, false` is an `and`.
    Value *a, *b;
    if (isa<SelectInst>(mask) && match(&mask, m_LogicalOp(m_Value(a), m_Value(b)))) {
      auto opcode = match(&mask, m_LogicalAnd()) ? Instruction::And : Instruction::Or;
      return builder.CreateBinOp(opcode, wideOf(a), builder.CreateFreeze(wideOf(b)));
    }

    Instruction* copy = mask.clone();
    for (Use& operand : copy->operands())
      if (isMask(operand)) operand.set(wideOf(operand));
    if (isa<SelectInst>(copy) && isMask(mask.getOperand(0)))
      copy->setOperand(0, builder.CreateIsNeg(copy->getOperand(0)));
    copy->mutateType(wideType(&mask));
    return builder.Insert(copy);
  }

  IRBuilder<> builder;
  std::vector<Instruction*> masks, doomed;
  DenseMap<Value*, Value*> wide;
};

} // namespace

void widenMasks(Function& function) { MaskWidener(function).run(); }

} // namespace cruller::vectorizer
