// The idea is that of Moll and Hack's partial control-flow linearisation: each block knows the
// later blocks at which other lanes may be waiting, and every branch goes to the earliest block
// that has lanes. Where none wait, a uniform branch stays as it was.

#include "vectorizer/transform/Linearize.h"

#include "vectorizer/Markers.h"
#include "vectorizer/analysis/CostModel.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

/// Block i is at position 2i. A divergent loop decides whether to go round again at the position
/// after its latch.
using Position = unsigned;

/// The positions where lanes may wait, each with the latest block that sent some.
using Waiting = std::map<Position, unsigned>;

/// Up to this many instructions cost less than a test and a branch around them.
constexpr size_t unguardedBlockSize = 6;

class Linearizer {
public:
  Linearizer(const BlockOrder& order, const Shapes& shapes)
      : order(order), shapes(shapes), function(*order.blocks().front()->getParent()),
        builder(function.getContext()), nodes(2 * order.blocks().size()) {}

  void run(bool partialTile) {
    for (const Loop* loop : order.loops().getLoopsInPreorder())
      if (shapes.diverges(*loop) && loop->getExitingBlock() == loop->getLoopLatch())
        onlyExits[loop->getLoopLatch()] = loop->getExitBlock();
    for (BasicBlock* block : order.blocks()) prepare(block);
    builder.SetInsertPointPastAllocas(&function);
    nodeOf(&function.getEntryBlock()).mask =
        partialTile ? static_cast<Value*>(emit(builder, Marker::Present)) : builder.getTrue();

    for (BasicBlock* block : order.blocks()) {
      enter(block);
      leave(block);
      const Loop* loop = order.loops().getLoopFor(block);
      if (loop && shapes.diverges(*loop) && order.endOf(*loop) == order.indexOf(block))
        closeLoop(*loop);
    }

    DominatorTree dominators(function);
    PromoteMemToReg(variables, dominators);
  }

private:
  /// What a phi becomes: a variable that each edge assigns.
  struct Merge {
    AllocaInst* variable;
    SmallDenseMap<BasicBlock*, WeakTrackingVH, 2> incoming;
    /// What has taken the phi's place, if it was varying.
    Value* current = nullptr;
  };

  struct Node {
    /// Where jumps to this position go.
    BasicBlock* entry = nullptr;
    /// The lanes that have arrived.
    AllocaInst* arrived = nullptr;
    Value* mask = nullptr;
    SmallVector<Merge, 0> merges;
    Waiting waiting;
    /// Whether control may get here though no lane has.
    bool mayBeEmpty = false;
    /// Whether its code then runs all the same.
    bool runsEmpty = false;
  };

  Node& nodeOf(const BasicBlock* block) { return nodes[2 * order.indexOf(block)]; }
  Position endOf(const Loop& loop) const { return 2 * order.endOf(loop) + 1; }

  const Loop* divergentLoopAt(const BasicBlock* header) const {
    const Loop* loop = order.loops().getLoopFor(header);
    return loop && loop->getHeader() == header && shapes.diverges(*loop) ? loop : nullptr;
  }

  BasicBlock* newBlock(const Twine& name, BasicBlock* before = nullptr) {
    return BasicBlock::Create(function.getContext(), name, &function, before);
  }

  AllocaInst* newVariable(Type* type, const Twine& name) {
    return variables.emplace_back(new AllocaInst(type, 0, name, function.getEntryBlock().begin()));
  }

  Value* load(AllocaInst* variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }

  /// Trades the block's phis for variables, which start afresh wherever its parent runs.
  void prepare(BasicBlock* block) {
    if (block->isEntryBlock()) return;
    Node& node = nodeOf(block);
    node.entry = newBlock(block->getName() + ".guard", block);
    node.arrived = newVariable(builder.getInt1Ty(), block->getName() + ".mask");
    for (PHINode& phi : block->phis()) {
      Merge& merge = node.merges.emplace_back(newVariable(phi.getType(), phi.getName()));
      for (BasicBlock* from : phi.blocks())
        merge.incoming[from] = phi.getIncomingValueForBlock(from);
    }

    builder.SetInsertPoint(order.parentOf(block)->getTerminator());
    reset(node);
    builder.SetInsertPoint(block->getFirstNonPHIIt());
    for (Merge& merge : node.merges) {
      Instruction& phi = block->front();
      Value* current = load(merge.variable);
      if (shapes.of(&phi).isVarying()) merge.current = current;
      phi.replaceAllUsesWith(current);
      phi.eraseFromParent();
    }
    if (const Loop* loop = divergentLoopAt(block))
      nodes[endOf(*loop)].entry = newBlock(block->getName() + ".again");
  }

  void reset(const Node& node) {
    builder.CreateStore(builder.getFalse(), node.arrived);
    for (const Merge& merge : node.merges)
      builder.CreateStore(PoisonValue::get(merge.variable->getAllocatedType()), merge.variable);
  }

  /// Finds the block's mask, and skips the block if that is empty.
  void enter(BasicBlock* block) {
    Node& node = nodeOf(block);
    if (!block->isEntryBlock()) {
      builder.SetInsertPoint(node.entry);
      const Loop* divergentLoop = divergentLoopAt(block);
      bool inherits = !divergentLoop && hasAllLanesOfParent(block);
      node.mask = inherits ? nodeOf(order.parentOf(block)).mask : load(node.arrived);

      bool needsGuard = node.mayBeEmpty && !inherits;
      node.runsEmpty = needsGuard && isHarmless(block);
      if (needsGuard && !node.runsEmpty) {
        Value* anyLane = emit(builder, Marker::Any, node.mask);
        builder.CreateCondBr(anyLane, block, advance(node.waiting));
      } else {
        builder.CreateBr(block);
      }

      if (divergentLoop) {
        node.waiting[endOf(*divergentLoop)] = order.indexOf(order.parentOf(block));
        builder.SetInsertPoint(block->getTerminator());
        reset(node);
      }
    }

    if (auto* definition = dyn_cast<Instruction>(node.mask); definition && block->isEntryBlock())
      builder.SetInsertPoint(std::next(definition->getIterator()));
    else
      builder.SetInsertPoint(block->getFirstNonPHIOrDbgOrAlloca());
    if (!isa<Constant>(node.mask)) emit(builder, Marker::Active, node.mask);
  }

  /// True unless a lane has gone, since the parent began, to wait somewhere else.
  bool hasAllLanesOfParent(const BasicBlock* block) {
    unsigned parent = order.indexOf(order.parentOf(block));
    return none_of(nodeOf(block).waiting, [&](auto& wait) { return wait.second >= parent; });
  }

  /// Whether the block may as well run for no lane: it only computes a little for a join.
  bool isHarmless(const BasicBlock* block) {
    const BasicBlock* next = block->getSingleSuccessor();
    if (!next || !shapes.isJoin(next) || order.parentOf(next) == block) return false;
    size_t size = 0;
    for (const Instruction& instruction : drop_end(*block)) {
      if (const Value* address = getLoadStorePointerOperand(&instruction);
          address && isa<AllocaInst>(address))
        continue;
      if (instruction.mayReadFromMemory() || usesDivider(instruction) ||
          !isSafeToSpeculativelyExecute(&instruction) || ++size > unguardedBlockSize)
        return false;
    }
    return true;
  }

  void leave(BasicBlock* block) {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch) return;
    Node& node = nodeOf(block);
    builder.SetInsertPoint(branch);

    if (shapes.diverges(block) || node.runsEmpty) {
      Waiting waiting = node.waiting;
      for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
        Value* mask = node.mask;
        if (branch->isConditional()) {
          Value* condition = branch->getCondition();
          mask = builder.CreateLogicalAnd(mask, i == 0 ? condition : builder.CreateNot(condition));
        }
        waiting[send(block, branch->getSuccessor(i), mask)] = order.indexOf(block);
      }
      holdResults(block);
      builder.CreateBr(advance(std::move(waiting)));
      branch->eraseFromParent();
      return;
    }

    for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
      BasicBlock* to = branch->getSuccessor(i);
      if (branch->isConditional()) {
        builder.SetInsertPoint(newBlock(to->getName() + ".edge", block->getNextNode()));
        branch->setSuccessor(i, builder.GetInsertBlock());
      }
      Position target = send(block, to, node.mask);
      BasicBlock* next = target <= 2 * order.indexOf(block) ? nodes[target].entry
                                                            : advance(node.waiting, target, block);
      if (branch->isConditional())
        builder.CreateBr(next);
      else
        branch->setSuccessor(0, next);
    }
  }

  /// Where a loop is left only at its end, what it carries may as well stand still in the lanes
  /// that have left. Its result then takes no register of its own.
  void holdResults(BasicBlock* block) {
    BasicBlock* exit = onlyExits.lookup(block);
    if (!exit) return;
    const Loop* loop = order.loops().getLoopFor(block);
    for (Merge& result : nodeOf(exit).merges)
      for (Merge& carried : nodeOf(loop->getHeader()).merges) {
        Value* next = carried.incoming[block];
        if (!carried.current || next != result.incoming[block]) continue;
        Value* held = builder.CreateSelect(nodeOf(block).mask, next, carried.current);
        builder.CreateStore(held, carried.variable);
        builder.CreateStore(held, result.variable);
        break;
      }
  }

  /// Records that the lanes of `mask` take an edge, and returns where they are to go on.
  Position send(BasicBlock* from, BasicBlock* to, Value* mask) {
    Node& target = nodeOf(to);
    bool blends = shapes.isJoin(to);
    builder.CreateStore(blends ? builder.CreateOr(load(target.arrived), mask) : mask,
                        target.arrived);
    for (Merge& merge : target.merges) {
      Value* value = merge.incoming[from];
      if (blends) value = builder.CreateSelect(mask, value, load(merge.variable));
      builder.CreateStore(value, merge.variable);
    }

    const Loop* loop = divergentLoopAt(to);
    return loop && order.indexOf(to) <= order.indexOf(from) ? endOf(*loop) : 2 * order.indexOf(to);
  }

  /// The block that runs next: the earliest at which lanes may wait.
  BasicBlock* advance(Waiting waiting) {
    nodes[waiting.begin()->first].mayBeEmpty = true;
    return takeEarliest(std::move(waiting));
  }

  /// The same, when all lanes of `from` are known to go to `target`.
  BasicBlock* advance(Waiting waiting, Position target, const BasicBlock* from) {
    waiting[target] = order.indexOf(from);
    return waiting.begin()->first == target ? takeEarliest(std::move(waiting))
                                            : advance(std::move(waiting));
  }

  BasicBlock* takeEarliest(Waiting waiting) {
    Node& next = nodes[waiting.begin()->first];
    for (auto [position, sender] : drop_begin(waiting))
      next.waiting[position] = std::max(next.waiting[position], sender);
    return next.entry;
  }

  void closeLoop(const Loop& loop) {
    Node &header = nodeOf(loop.getHeader()), &end = nodes[endOf(loop)];
    end.entry->moveAfter(order.blocks()[order.endOf(loop)]);
    builder.SetInsertPoint(end.entry);
    Value* again = emit(builder, Marker::Any, load(header.arrived));
    builder.CreateCondBr(again, header.entry, advance(end.waiting));
  }

  const BlockOrder& order;
  const Shapes& shapes;
  Function& function;
  IRBuilder<> builder;
  std::vector<Node> nodes;
  std::vector<AllocaInst*> variables;
  /// By the latch that leads there, for divergent loops that have no other.
  DenseMap<const BasicBlock*, BasicBlock*> onlyExits;
};

} // namespace

void linearize(const BlockOrder& order, const Shapes& shapes, bool partialTile) {
  Linearizer(order, shapes).run(partialTile);
}

} // namespace cruller::vectorizer
