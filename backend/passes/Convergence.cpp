#include "passes/Convergence.h"

#include "passes/CallGraph.h"
#include "passes/Demote.h"
#include "passes/Primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cruller::passes {
namespace {

/// Only the library's functions do, and their loops are uniform.
bool callsMeetingItself(Function& function) {
  return any_of(instructions(function), [](Instruction& i) { return isMeeting(primitiveOf(&i)); });
}

/// The loop with the blocks that its `break` and `return` statements end. Clang lays them out
/// between the others, but code that has been optimised, and so has phis, may lie in any order.
SetVector<BasicBlock*> blocksAsWritten(const Loop& loop, const DominatorTree& dominators) {
  BasicBlock* header = loop.getHeader();
  SetVector<BasicBlock*> blocks(from_range, loop.blocks());
  if (!header->phis().empty()) return blocks;
  SmallVector<BasicBlock*> passed;
  for (BasicBlock* block = header; block; block = block->getNextNode())
    if (loop.contains(block))
      blocks.insert_range(std::exchange(passed, {}));
    else if (dominators.dominates(header, block))
      passed.push_back(block);
  return blocks;
}

/// An edge: a terminator, and the number of its successor.
using Edge = std::pair<Instruction*, unsigned>;

/// The edges back to the header, and those out of the loop that may follow a meeting.
SmallVector<Edge> endsOfRound(const Loop& loop, const SetVector<BasicBlock*>& blocks,
                              SetVector<BasicBlock*> afterMeeting) {
  for (size_t i = 0; i < afterMeeting.size(); ++i)
    for (BasicBlock* next : successors(afterMeeting[i]))
      if (next != loop.getHeader() && blocks.contains(next)) afterMeeting.insert(next);

  SmallVector<Edge> edges;
  for (BasicBlock* block : blocks)
    for (auto [number, next] : enumerate(successors(block)))
      if (next == loop.getHeader() || (!blocks.contains(next) && afterMeeting.contains(block)))
        edges.emplace_back(block->getTerminator(), number);
  return edges;
}

void leadThroughOneLatch(const Loop& loop, ArrayRef<Edge> edges) {
  BasicBlock* header = loop.getHeader();
  Function& function = *header->getParent();
  MDNode* hints = loop.getLoopID();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Value* way = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "way");

  BasicBlock* latch = BasicBlock::Create(function.getContext(), "converge", &function);
  SetVector<BasicBlock*> targets;
  targets.insert(header);
  for (auto [end, number] : edges) targets.insert(end->getSuccessor(number));
  for (BasicBlock* target : targets)
    for (PHINode& phi : make_early_inc_range(target->phis())) DemotePHIToStack(&phi);

  DebugLoc location;
  for (auto [end, number] : edges) {
    BasicBlock* target = end->getSuccessor(number);
    BasicBlock* stub =
        BasicBlock::Create(function.getContext(), "", &function, end->getParent()->getNextNode());
    builder.SetInsertPoint(stub);
    builder.SetCurrentDebugLocation(end->getDebugLoc());
    builder.CreateStore(builder.getInt32(find(targets, target) - targets.begin()), way);
    builder.CreateBr(latch);
    end->setSuccessor(number, stub);
    if (target != header) continue;
    end->setMetadata(LLVMContext::MD_loop, nullptr);
    location = end->getDebugLoc();
  }
  for (BasicBlock& block : reverse(function))
    if (block.getTerminator() && block.getSingleSuccessor() == latch) {
      latch->moveAfter(&block);
      break;
    }

  builder.SetInsertPoint(latch);
  builder.SetCurrentDebugLocation(location);
  emit(builder, Primitive::Converge);
  Value* chosen = builder.CreateLoad(builder.getInt32Ty(), way);
  SwitchInst* choice = builder.CreateSwitch(chosen, header);
  for (unsigned i : seq<unsigned>(1, targets.size()))
    choice->addCase(builder.getInt32(i), targets[i]);
  choice->setMetadata(LLVMContext::MD_loop, hints);
  demoteBypassedValues(function);
}

void keepLoopsConverged(Function& function, const SetVector<Function*>& meeting) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallVector<BasicBlock*> headers;
  for (const Loop* loop : loops.getLoopsInPreorder()) headers.push_back(loop->getHeader());

  for (BasicBlock* header : reverse(headers)) {
    const Loop& loop = *loops.getLoopFor(header);
    SetVector<BasicBlock*> blocks = blocksAsWritten(loop, dominators), withMeeting;
    for (BasicBlock* block : blocks)
      if (any_of(*block, [&](Instruction& i) { return meeting.contains(calleeOf(i)); }))
        withMeeting.insert(block);
    if (withMeeting.empty()) continue;

    // A block that each round passes stays in the loop anyway.
    SmallVector<BasicBlock*> latches;
    loop.getLoopLatches(latches);
    withMeeting.remove_if([&](BasicBlock* block) {
      return all_of(latches, [&](BasicBlock* latch) { return dominators.dominates(block, latch); });
    });
    leadThroughOneLatch(loop, endsOfRound(loop, blocks, std::move(withMeeting)));
    dominators.recalculate(function);
    loops = LoopInfo(dominators);
  }
}

/// Topological but for back edges, with each loop in one piece. Unreachable blocks come last.
SmallVector<BasicBlock*> lockstepOrder(Function& function) {
  LoopInfo loops((DominatorTree(function)));
  auto order = to_vector(ReversePostOrderTraversal(&function));
  // A block's key is the path to it: the ranks of the headers around it, and then its own.
  DenseMap<BasicBlock*, SmallVector<size_t, 4>> keys;
  for (auto [rank, block] : enumerate(order)) {
    const Loop* around = loops.getLoopFor(block);
    if (loops.isLoopHeader(block)) around = around->getParentLoop();
    auto key = keys.lookup(around ? around->getHeader() : nullptr);
    key.push_back(rank);
    keys[block] = std::move(key);
  }
  sort(order, [&](BasicBlock* a, BasicBlock* b) { return keys.at(a) < keys.at(b); });
  for (BasicBlock& block : function)
    if (!keys.contains(&block)) order.push_back(&block);
  return order;
}

/// Numbers the meetings as if all calls had been inlined.
struct Numbering {
  explicit Numbering(Module& module) : meeting(functionsReaching(module, isMeeting)) {}

  uint64_t countIn(Function& function) {
    if (function.isDeclaration()) return 1;
    if (auto known = counts.find(&function); known != counts.end()) return known->second;
    uint64_t count = 0;
    for (BasicBlock* block : lockstepOrder(function))
      for (Instruction& instruction : *block)
        if (Function* callee = calleeOf(instruction); meeting.contains(callee)) {
          positions[cast<CallInst>(&instruction)] = count;
          count += countIn(*callee);
        }
    return counts[&function] = count;
  }

  SetVector<Function*> meeting;
  DenseMap<Function*, uint64_t> counts;
  MapVector<CallInst*, uint64_t> positions;
};

} // namespace

void keepLoopsConverged(Module& module) {
  const SetVector<Function*> meeting = functionsReaching(module, isMeeting);
  for (Function* function : meeting)
    if (!function->isDeclaration() && !callsMeetingItself(*function))
      keepLoopsConverged(*function, meeting);
}

MapVector<CallInst*, uint64_t> meetingPositions(Module& module) {
  Numbering numbering(module);
  for (Function* function : numbering.meeting) numbering.countIn(*function);
  return std::move(numbering.positions);
}

MapVector<CallInst*, uint64_t> meetingPositions(Function& function) {
  Numbering numbering(*function.getParent());
  if (numbering.meeting.contains(&function)) numbering.countIn(function);
  return std::move(numbering.positions);
}

} // namespace cruller::passes
