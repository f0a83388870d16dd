#include "targets/cpu/fast/LiveValues.h"

#include "passes/Primitives.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// In instructions that differ between work-items. Most become scalar address arithmetic.
constexpr int recomputeBudget = 16;

/// On a kept value as it is read back, and on its store: the number of the place where it is kept.
constexpr StringLiteral placeMetadata = "cruller.kept";

bool isCheap(const Instruction& instruction) {
  if (auto primitive = passes::primitiveOf(&instruction)) return !passes::isMeeting(primitive);
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1));
  return instruction.getType()->isIntOrPtrTy() &&
         isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst, MinMaxIntrinsic,
             FreezeInst>(instruction);
}

class Carrier {
public:
  Carrier(ArrayRef<BasicBlock*> resumptions, const vectorizer::Shapes& shapes, Storage& storage)
      : resumptions(resumptions), shapes(shapes), storage(storage),
        function(*resumptions.front()->getParent()), builder(function.getContext()),
        carried(resumptions.size()) {}

  void run() {
    for (auto [barrier, block] : enumerate(resumptions)) barrierAt[block] = barrier;
    for (Instruction& instruction : instructions(function)) findBarriersCrossedBy(instruction);
    for (auto& [value, barriers] : kept) assignPlace(*value, barriers);
    for (size_t barrier : seq(resumptions.size())) save(barrier);

    MapVector<Instruction*, SmallVector<Use*>> uses;
    for (const auto& values : carried)
      for (Instruction* value : values)
        if (auto [entry, isNew] = uses.try_emplace(value); isNew)
          append_range(entry->second, make_pointer_range(value->uses()));

    auto restored =
        map_to_vector(seq(resumptions.size()), [&](size_t barrier) { return restore(barrier); });
    for (auto& [value, users] : uses) {
      SSAUpdater updater;
      updater.Initialize(value->getType(), value->getName());
      updater.AddAvailableValue(value->getParent(), value);
      for (auto [block, copies] : zip(resumptions, restored))
        if (Value* copy = copies.lookup(value)) updater.AddAvailableValue(block, copy);
      for (Use* use : users) updater.RewriteUseAfterInsertions(*use);
    }
  }

private:
  struct Place {
    Type* type;
    GlobalVariable *read, *written;
    SmallBitVector barriers;
  };

  void findBarriersCrossedBy(Instruction& value) {
    SmallVector<BasicBlock*> pending;
    for (Use& use : value.uses()) {
      auto* phi = dyn_cast<PHINode>(use.getUser());
      pending.push_back(phi ? phi->getIncomingBlock(use)
                            : cast<Instruction>(use.getUser())->getParent());
    }
    SmallPtrSet<BasicBlock*, 8> seen{value.getParent()};
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (!seen.insert(block).second) continue;
      if (auto barrier = barrierAt.find(block); barrier != barrierAt.end())
        carry(value, barrier->second);
      append_range(pending, predecessors(block));
    }
  }

  /// Operands are listed before the values that are computed from them.
  void carry(Instruction& value, size_t barrier) {
    if (carried[barrier].contains(&value)) return;
    if (int budget = recomputeBudget; canRecompute(value, budget)) {
      for (Value* operand : value.operands())
        if (auto* source = dyn_cast<Instruction>(operand)) carry(*source, barrier);
    } else {
      SmallBitVector& barriers = kept[&value];
      barriers.resize(resumptions.size());
      barriers.set(barrier);
    }
    carried[barrier].insert(&value);
  }

  bool canRecompute(const Instruction& value, int& budget) const {
    if (!isCheap(value) || --budget < 0) return false;
    // A uniform value is worth recomputing only for the last step or two, which may show its range.
    if (shapes.isUniform(&value))
      return all_of(value.operands(), [&](const Value* operand) {
        auto* source = dyn_cast<Instruction>(operand);
        return !source || (shapes.isUniform(source) && canRecompute(*source, budget));
      });
    return all_of(value.operands(), [&](const Value* operand) {
      return shapes.isUniform(operand) || canRecompute(*cast<Instruction>(operand), budget);
    });
  }

  /// Values that phis connect share a place where they can, so that passing one on costs nothing.
  void assignPlace(Instruction& value, const SmallBitVector& barriers) {
    bool isUniform = shapes.isUniform(&value);
    SetVector<Value*> related;
    related.insert(&value);
    for (size_t i = 0; i < related.size() && !isUniform; ++i) {
      auto found = placeOf.find(related[i]);
      if (found != placeOf.end() && !shapes.isUniform(related[i]) &&
          !places[found->second].barriers.anyCommon(barriers)) {
        unsigned index = found->second;
        places[index].barriers |= barriers;
        placeOf[&value] = index;
        return;
      }
      for (User* user : related[i]->users())
        if (isa<PHINode>(user)) related.insert(user);
      if (auto* phi = dyn_cast<PHINode>(related[i]))
        for (Value* incoming : phi->incoming_values())
          if (isa<Instruction>(incoming)) related.insert(incoming);
    }

    // Narrow integers are kept as words, the least that AVX2 can store under a mask.
    Type* type = value.getType();
    if (type->isIntOrIntVectorTy() && type->getScalarSizeInBits() < 32)
      type = type->getWithNewBitWidth(32);
    Module& module = *function.getParent();
    placeOf[&value] = places.size();
    if (isUniform) {
      SharedValue shared = storage.addShared(module, value.getName(), type);
      places.push_back({type, shared.before, shared.after, barriers});
    } else {
      const DataLayout& layout = module.getDataLayout();
      auto* array = storage.addArray(module, value.getName(), layout.getTypeAllocSize(type),
                                     layout.getABITypeAlign(type));
      places.push_back({type, array, array, barriers});
    }
  }

  Value* addressIn(const Place& place, GlobalVariable* variable) {
    return place.read != place.written
               ? variable
               : builder.CreateGEP(place.type, variable, storage.slot(builder));
  }

  void mark(Instruction* access, unsigned place) {
    access->setMetadata(
        placeMetadata,
        MDNode::get(function.getContext(), ConstantAsMetadata::get(builder.getInt32(place))));
  }

  void save(size_t barrier) {
    builder.SetInsertPoint(resumptions[barrier]->getSinglePredecessor()->getTerminator());
    for (Instruction* value : carried[barrier]) {
      if (!kept.contains(value)) continue;
      const Place& place = places[placeOf[value]];
      Value* widened = builder.CreateZExt(value, place.type);
      mark(builder.CreateStore(widened, addressIn(place, place.written)), placeOf[value]);
    }
  }

  DenseMap<Value*, Value*> restore(size_t barrier) {
    builder.SetInsertPoint(resumptions[barrier]->begin());
    DenseMap<Value*, Value*> copies;
    for (Instruction* value : carried[barrier]) {
      if (kept.contains(value)) {
        const Place& place = places[placeOf[value]];
        LoadInst* load =
            builder.CreateLoad(place.type, addressIn(place, place.read), value->getName());
        copies[value] = builder.CreateTrunc(load, value->getType());
        mark(cast<Instruction>(copies[value]), placeOf[value]);
        continue;
      }
      Instruction* copy = builder.Insert(value->clone(), value->getName());
      for (Use& operand : copy->operands())
        if (isa<Instruction>(operand)) operand.set(copies.at(operand));
      copies[value] = copy;
    }
    return copies;
  }

  ArrayRef<BasicBlock*> resumptions;
  const vectorizer::Shapes& shapes;
  Storage& storage;
  Function& function;
  IRBuilder<> builder;
  DenseMap<BasicBlock*, size_t> barrierAt;
  /// For each barrier.
  std::vector<SetVector<Instruction*>> carried;
  /// The carried values that are not recomputed, each with its barriers.
  MapVector<Instruction*, SmallBitVector> kept;
  std::vector<Place> places;
  DenseMap<Value*, unsigned> placeOf;
};

} // namespace

void carryLiveValues(ArrayRef<BasicBlock*> resumptions, const vectorizer::Shapes& shapes,
                     Storage& storage) {
  Carrier(resumptions, shapes, storage).run();
}

void dropUnchangedSaves(Function& region) {
  for (Instruction& store : make_early_inc_range(instructions(region))) {
    MDNode* place = isa<StoreInst>(store) ? store.getMetadata(placeMetadata) : nullptr;
    if (!place) continue;
    Value* saved = store.getOperand(0);
    if (auto* widened = dyn_cast<ZExtInst>(saved)) saved = widened->getOperand(0);
    auto* restored = dyn_cast<Instruction>(saved);
    if (restored && restored->getMetadata(placeMetadata) == place) store.eraseFromParent();
  }
}

} // namespace cruller::cpu
