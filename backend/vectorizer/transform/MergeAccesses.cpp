#include "vectorizer/transform/MergeAccesses.h"

#include "vectorizer/Markers.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

constexpr unsigned longestRecord = 16;

/// In instructions.
constexpr unsigned largestUnrolledLoop = 40;
constexpr unsigned furthestMove = 400;

/// The size of a scalar access that would cost more than a vector load, or else 0.
unsigned sizeIfCostly(const Instruction& instruction, const Shapes& shapes) {
  if (!isa<LoadInst, StoreInst>(instruction) || instruction.isVolatile() || instruction.isAtomic())
    return 0;
  Type* type = getLoadStoreType(&instruction);
  AccessPattern pattern = patternOf(instruction, shapes);
  bool costly = pattern == AccessPattern::Spaced || pattern == AccessPattern::Scattered;
  bool isNumber = type->isIntegerTy() || type->isFloatingPointTy();
  unsigned size = isNumber ? type->getPrimitiveSizeInBits() / 8 : 0;
  return costly && is_contained({1u, 2u, 4u, 8u}, size) ? size : 0;
}

/// Narrow elements travel in words, and others in 16-byte blocks.
unsigned elementsTakenAtOnce(unsigned size) { return (size < 4 ? 4 : 16) / size; }

struct Member {
  Instruction* access;
  int64_t offset;
  unsigned bits;
};

/// Whether all can move to the first of the loads, or the last of the stores.
bool canMeet(ArrayRef<Member> run, Instruction* first, Instruction* last, AAResults& aliases) {
  bool loads = isa<LoadInst>(first);
  unsigned distance = 0;
  for (Instruction* between = first; between != last; between = between->getNextNode()) {
    if (++distance > furthestMove || markerOf(between) == Marker::Require) return false;
    if (!(loads ? between->mayWriteToMemory() : between->mayReadOrWriteMemory()) ||
        any_of(run, [&](const Member& member) { return member.access == between; }))
      continue;
    for (const Member& member : run) {
      if (between->comesBefore(member.access) != loads) continue;
      ModRefInfo effect = aliases.getModRefInfo(between, MemoryLocation::get(member.access));
      if (loads ? isModSet(effect) : isModOrRefSet(effect)) return false;
    }
  }
  return true;
}

void merge(ArrayRef<Member> run, AAResults& aliases, BufferLimits& limits) {
  auto [first, last] = std::minmax_element(
      run.begin(), run.end(), [](auto& a, auto& b) { return a.access->comesBefore(b.access); });
  if (!canMeet(run, first->access, last->access, aliases)) return;
  for (const Member& member : run) limits.rely(*member.access, member.bits);

  bool loads = isa<LoadInst>(first->access);
  const Member& anchor = loads ? *first : *last;
  IRBuilder<> builder(anchor.access);
  Value* start = builder.CreatePtrAdd(getLoadStorePointerOperand(anchor.access),
                                      builder.getInt64(run.front().offset - anchor.offset));
  auto* type = FixedVectorType::get(getLoadStoreType(anchor.access), run.size());
  Align alignment = getLoadStoreAlignment(run.front().access);
  Value* record = loads ? static_cast<Value*>(builder.CreateAlignedLoad(type, start, alignment))
                        : PoisonValue::get(type);
  for (auto [i, member] : enumerate(run)) {
    if (loads)
      member.access->replaceAllUsesWith(builder.CreateExtractElement(record, i));
    else
      record = builder.CreateInsertElement(record, member.access->getOperand(0), i);
  }
  if (!loads) builder.CreateAlignedStore(record, start, alignment);
  for (const Member& member : run) member.access->eraseFromParent();
}

/// Accesses of one type whose addresses differ by constants.
struct Family {
  unsigned size;
  std::optional<int64_t> stride;
  SmallVector<Member> members;
};

void mergeFamily(Family& family, AAResults& aliases, BufferLimits& limits) {
  sort(family.members, [](auto& a, auto& b) { return a.offset < b.offset; });
  for (ArrayRef<Member> rest = family.members; !rest.empty();) {
    size_t length = 1;
    while (length < rest.size() && rest[length].offset == rest[length - 1].offset + family.size)
      ++length;
    // Records that lie end to end are taken whole, others in blocks.
    if (family.stride != int64_t(length * family.size) || length > longestRecord)
      length = bit_floor(std::min<size_t>(length, elementsTakenAtOnce(family.size)));

    if (length > 1) merge(rest.take_front(length), aliases, limits);
    rest = rest.drop_front(length);
  }
}

} // namespace

bool unrollRowWalks(Function& function, passes::Optimizer& optimizer, unsigned dimension) {
  BlockOrder order(function);
  if (order.loops().empty()) return false;
  Shapes shapes(order, Axis::lanes(dimension));
  SmallVector<std::pair<BasicBlock*, unsigned>> walks;
  for (const Loop* loop : order.loops().getLoopsInPreorder()) {
    BasicBlock* body = loop->getHeader();
    if (loop->getNumBlocks() > 1 || body->size() > largestUnrolledLoop || shapes.diverges(*loop))
      continue;
    unsigned count = 1;
    for (Instruction& instruction : *body)
      if (unsigned size = sizeIfCostly(instruction, shapes);
          size != 0 && stepIn(*loop, instruction) == size)
        count = std::max(count, elementsTakenAtOnce(size));
    if (count > 1) walks.emplace_back(body, count);
  }

  for (auto [body, count] : walks) {
    FunctionAnalysisManager& analyses = optimizer.analyses();
    LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    UnrollLoopOptions options{.Count = count,
                              .Force = false,
                              .Runtime = true,
                              .AllowExpensiveTripCount = true,
                              .SCEVExpansionBudget = 16};
    UnrollLoop(loops.getLoopFor(body), options, &loops,
               &analyses.getResult<ScalarEvolutionAnalysis>(function),
               &analyses.getResult<DominatorTreeAnalysis>(function),
               &analyses.getResult<AssumptionAnalysis>(function),
               &analyses.getResult<TargetIRAnalysis>(function),
               &analyses.getResult<OptimizationRemarkEmitterAnalysis>(function), true);
  }
  return !walks.empty();
}

BufferLimits mergeAccesses(const BlockOrder& order, const Shapes& shapes, AAResults& aliases,
                           bool throughWraps) {
  // All are found before any is changed, since the shapes know nothing of new instructions.
  std::vector<Family> families;
  for (BasicBlock* block : order.blocks()) {
    std::map<std::tuple<unsigned, Type*, LinearAddress::Terms>, size_t> indices;
    for (Instruction& instruction : *block) {
      unsigned size = sizeIfCostly(instruction, shapes);
      if (size == 0) continue;
      Value* pointer = getLoadStorePointerOperand(&instruction);
      LinearAddress address(pointer, block->getDataLayout(), throughWraps);
      auto [entry, isNew] = indices.try_emplace(
          {instruction.getOpcode(), getLoadStoreType(&instruction), address.terms},
          families.size());
      if (isNew) families.push_back({size, trustedStride(shapes.of(pointer))});
      families[entry->second].members.push_back({&instruction, address.constant, address.bits});
    }
  }

  BufferLimits limits;
  for (Family& family : families) mergeFamily(family, aliases, limits);
  return limits;
}

} // namespace cruller::vectorizer
