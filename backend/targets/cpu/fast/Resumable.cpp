#include "targets/cpu/fast/Resumable.h"

#include "cruller/Launch.h"
#include "passes/Demote.h"
#include "vectorizer/Markers.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

void moveVariablesToScratch(Function& version, unsigned items, Storage& storage) {
  SmallVector<std::pair<AllocaInst*, uint64_t>> offsets;
  uint64_t size = 0;
  Align strictest;
  for (Instruction& instruction : instructions(version))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      Align alignment = std::min(variable->getAlign(), Align(abi::memoryAlignment));
      strictest = std::max(strictest, alignment);
      offsets.emplace_back(variable, alignTo(size, alignment));
      size = offsets.back().second + *variable->getAllocationSize(version.getDataLayout());
    }

  GlobalVariable* frames =
      storage.addArray(*version.getParent(), "frame", divideCeil(size, items), strictest);
  IRBuilder<> builder(&*version.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* frame = builder.CreatePtrAdd(
      frames, builder.CreateMul(storage.slot(builder),
                                builder.getInt64(storage.arrays.back().bytesPerItem)));
  for (auto [variable, offset] : offsets) {
    variable->replaceAllUsesWith(builder.CreatePtrAdd(frame, builder.getInt64(offset)));
    variable->eraseFromParent();
  }
}

} // namespace

SharedValue makeResumable(Function& version, unsigned items, Storage& storage) {
  LLVMContext& context = version.getContext();
  SmallVector<Instruction*> yields, returns, variables;
  for (Instruction& instruction : instructions(version))
    if (vectorizer::markerOf(&instruction) == vectorizer::Marker::Yield)
      yields.push_back(&instruction);
    else if (isa<ReturnInst>(instruction))
      returns.push_back(&instruction);
    else if (isa<AllocaInst>(instruction))
      variables.push_back(&instruction);

  BasicBlock* start = &version.getEntryBlock();
  IRBuilder<> builder(BasicBlock::Create(context, "resume", &version, start));
  SharedValue waiting = storage.addShared(*version.getParent(), "waiting", builder.getInt1Ty());
  for (Instruction* variable : variables)
    variable->moveBefore(*builder.GetInsertBlock(), builder.GetInsertPoint());

  // Where to go on: 0 is the start, and any number that no yield has is the end.
  Value* place = builder.CreateAlloca(builder.getInt32Ty());
  Value* hasStarted = builder.CreateLoad(builder.getInt1Ty(), waiting.before);
  Value* next = builder.CreateSelect(hasStarted, builder.CreateLoad(builder.getInt32Ty(), place),
                                     builder.getInt32(0));
  BasicBlock* leave = BasicBlock::Create(context, "leave", &version);
  returns.front()->clone()->insertInto(leave, leave->end());
  SwitchInst* choice = builder.CreateSwitch(next, leave);
  choice->addCase(builder.getInt32(0), start);

  for (Instruction* end : returns) IRBuilder<>(end).CreateStore(builder.getInt32(~0U), place);
  for (Instruction* yield : yields) {
    BasicBlock* before = yield->getParent();
    ConstantInt* number = builder.getInt32(choice->getNumCases());
    choice->addCase(number, before->splitBasicBlock(yield, "go.on"));
    yield->eraseFromParent();
    builder.SetInsertPoint(before->getTerminator());
    builder.CreateStore(number, place);
    builder.CreateStore(builder.getTrue(), waiting.after);
    before->getTerminator()->setSuccessor(0, leave);
  }
  passes::demoteBypassedValues(version);
  moveVariablesToScratch(version, items, storage);
  return waiting;
}

} // namespace cruller::cpu
