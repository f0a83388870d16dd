#include "vectorizer/transform/SplitInductions.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

bool advancesUniformly(const PHINode& phi, const Value* next, const Shapes& shapes) {
  if (auto* address = dyn_cast<GetElementPtrInst>(next))
    return address->getPointerOperand() == &phi &&
           all_of(address->indices(), [&](Value* index) { return shapes.isUniform(index); });
  const Value* step;
  return match(next, m_c_Add(m_Specific(&phi), m_Value(step))) && shapes.isUniform(step);
}

/// Such a start has no shape that splitting would bring out.
bool comesFromData(const Value* value, const Shapes& shapes, unsigned depth = 4) {
  if (shapes.isUniform(value)) return false;
  auto* instruction = cast<Instruction>(value);
  return isa<LoadInst>(instruction) ||
         (depth > 0 && any_of(instruction->operands(), [&](const Value* operand) {
            return comesFromData(operand, shapes, depth - 1);
          }));
}

void split(PHINode& phi, const Loop& loop) {
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  auto* next = cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  bool isPointer = phi.getType()->isPointerTy();

  IRBuilder<> builder(&phi);
  Type* type = isPointer ? builder.getInt64Ty() : phi.getType();
  PHINode* counter = builder.CreatePHI(type, 2, phi.getName() + ".count");
  auto fromStart = [&](Value* count) {
    return isPointer ? builder.CreatePtrAdd(start, count) : builder.CreateAdd(start, count);
  };

  builder.SetInsertPoint(next);
  Value* step = isPointer ? emitGEPOffset(&builder, phi.getDataLayout(), next, true)
                          : next->getOperand(next->getOperand(0) == &phi ? 1 : 0);
  Value* nextCount = builder.CreateAdd(counter, step);
  counter->addIncoming(Constant::getNullValue(type), loop.getLoopPreheader());
  counter->addIncoming(nextCount, loop.getLoopLatch());
  next->replaceAllUsesWith(fromStart(nextCount));
  next->eraseFromParent();

  builder.SetInsertPoint(loop.getHeader()->getFirstNonPHIIt());
  phi.replaceAllUsesWith(fromStart(counter));
  phi.eraseFromParent();
}

} // namespace

bool splitInductions(const BlockOrder& order, const Shapes& shapes) {
  SmallVector<std::pair<PHINode*, const Loop*>> found;
  for (const Loop* loop : order.loops().getLoopsInPreorder())
    for (PHINode& phi : loop->getHeader()->phis())
      if (phi.getType()->isIntOrPtrTy() && !shapes.isUniform(&phi) &&
          !(shapes.diverges(*loop) &&
            comesFromData(phi.getIncomingValueForBlock(loop->getLoopPreheader()), shapes)) &&
          advancesUniformly(phi, phi.getIncomingValueForBlock(loop->getLoopLatch()), shapes))
        found.emplace_back(&phi, loop);
  for (auto [phi, loop] : found) split(*phi, *loop);
  return !found.empty();
}

} // namespace cruller::vectorizer
