#include "vectorizer/widen/Widen.h"

#include "passes/Primitives.h"
#include "vectorizer/Markers.h"
#include "vectorizer/widen/Arithmetic.h"
#include "vectorizer/widen/Calls.h"
#include "vectorizer/widen/Claim.h"
#include "vectorizer/widen/Columns.h"
#include "vectorizer/widen/Meetings.h"
#include "vectorizer/widen/Memory.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

class Widener {
public:
  Widener(Function& source, Tile tile, Orientation orientation, VectorUnit unit, bool partialTile)
      : source(source), order(source),
        shapes(order, Axis::lanes(orientation.lanes), Shapes::Control::Linearized),
        rowShapes(order, Axis::rows(orientation.rows), Shapes::Control::Linearized),
        b(source.getContext(), shapes, rowShapes, tile, unit) {
    b.isInterior = !partialTile;
  }

  Widened run() {
    createFunction();
    for (BasicBlock* block : order.blocks())
      starts[block] = BasicBlock::Create(source.getContext(), block->getName(), result.function);
    for (BasicBlock* block : order.blocks()) {
      b.SetInsertPoint(starts[block]);
      b.setMask(nullptr);
      for (Instruction& instruction : *block) {
        b.SetCurrentDebugLocation({});
        widen(instruction);
      }
      ends[block] = b.GetInsertBlock();
    }
    for (BasicBlock* block : order.blocks())
      for (PHINode& phi : block->phis()) connect(phi);
    return result;
  }

private:
  void createFunction() {
    SmallVector<Type*> parameters(source.getFunctionType()->params());
    parameters.push_back(b.getInt32Ty());
    result.function =
        Function::Create(FunctionType::get(b.getInt1Ty(), parameters, false),
                         Function::InternalLinkage, source.getName() + ".tile", source.getParent());
    result.function->setAttributes(source.getAttributes());
    for (auto [argument, copy] : zip(source.args(), result.function->args())) {
      copy.setName(argument.getName());
      b.setScalar(&argument, 0, &copy);
    }
  }

  void widen(Instruction& instruction) {
    Shape shape = shapes.of(&instruction);
    if (auto marker = markerOf(&instruction)) return widenMarker(instruction, *marker);
    if (passes::isMeeting(passes::primitiveOf(&instruction)))
      return meetings.widen(cast<CallInst>(instruction));
    if (auto* phi = dyn_cast<PHINode>(&instruction)) return declare(*phi);
    if (instruction.isTerminator()) return widenTerminator(instruction);
    if (actsPerItem(instruction)) return widenPerItem(instruction);
    if (isa<LoadInst, StoreInst>(instruction) && widenByColumns(instruction)) return;
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      noteAddress(*store);
      return widenStore(b, *store);
    }

    if (shape.isStrided())
      for (unsigned row : seq(b.rowsOf(&instruction)))
        b.setScalar(&instruction, row, firstLaneOf(instruction, row));
    if (shape.isExact() || isFieldOfLoad(instruction)) return;

    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      noteAddress(*load);
      prefetchForNextTile(b, *load, order.loops().getLoopFor(load->getParent()));
      return widenLoad(b, *load);
    }
    for (Part part : b.partsOf(&instruction)) {
      Value* wide = throughWideCall(instruction, part);
      if (!wide) wide = widenArithmetic(b, instruction, part);
      b.setVector(&instruction, part, wide ? wide : laneByLane(instruction, part));
    }
  }

  bool widenByColumns(Instruction& access) {
    const unsigned rows = rowsPerBlock(access, shapes, rowShapes);
    if (b.isMasked() || !b.tile.transposes(rows)) return false;
    noteAddress(access);
    result.bufferLimits.rely(access, rowShapes.of(getLoadStorePointerOperand(&access)).bits());
    widenColumns(b, access, rows);
    return true;
  }

  /// For a call, and for an element of what it returns.
  Value* throughWideCall(Instruction& instruction, Part part) {
    if (auto* call = dyn_cast<CallInst>(&instruction)) {
      Fields fields = widenCall(b, *call, part);
      if (fields.empty()) return nullptr;
      Value* records = recordsFromFields(b, fields);
      callResults[records] = std::move(fields);
      return records;
    }
    auto* element = dyn_cast<ExtractElementInst>(&instruction);
    if (!element || !isa<CallInst>(element->getVectorOperand())) return nullptr;
    Fields fields = callResults.lookup(b.vector(element->getVectorOperand(), part));
    auto* index = dyn_cast<ConstantInt>(element->getIndexOperand());
    return index && !index->uge(fields.size()) ? fields[index->getZExtValue()] : nullptr;
  }

  Value* firstLaneOf(Instruction& instruction, unsigned row) {
    auto operandFor = [&](Value* operand) { return b.scalar(operand, row); };
    if (auto primitive = passes::primitiveOf(&instruction)) {
      if (primitive == passes::Primitive::SubGroupLocalId) return b.getInt64(0);
      Value* first = b.copy(instruction, operandFor);
      return row == 0 ? first : b.CreateAdd(first, b.getInt64(row), "", true, true);
    }
    if (all_of(instruction.operands(), [&](Value* operand) { return shapes.isUniform(operand); }))
      return b.copy(instruction, operandFor);

    // Without a mask the first lane is a real work-item, and `nsw` lets its index be widened.
    Value* first = b.copyWrapping(instruction, operandFor);
    if (auto* copy = dyn_cast<BinaryOperator>(first);
        copy && !b.isMasked() && isa<OverflowingBinaryOperator>(instruction))
      copy->setHasNoSignedWrap(instruction.hasNoSignedWrap());
    return first;
  }

  Value* laneByLane(Instruction& instruction, Part part) {
    return b.forEachLane(part, instruction.getType(), !isa<CallInst>(instruction), [&](Lane lane) {
      return b.copy(instruction, [&](Value* operand) { return b.at(operand, lane); });
    });
  }

  void widenPerItem(Instruction& instruction) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction); update && combineUpdates(*update))
      return;
    claimCacheLines(b, instruction);
    // An update of local memory is short beside a round of the loop over active lanes.
    auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    const bool hasFullPath =
        b.isInterior && b.isMasked() && update && update->getPointerAddressSpace() == passes::Local;
    for (Part part : b.partsOf(&instruction)) {
      auto inActive = [&] { return laneByLane(instruction, part); };
      auto inAll = [&] { return b.unmasked(inActive); };
      if (Value* wide = hasFullPath ? b.choose(b.allActive(part), inAll, inActive) : inActive())
        b.setVector(&instruction, part, wide);
    }
  }

  /// Makes one atomic operation of a row's, where all go to one address.
  bool combineUpdates(AtomicRMWInst& update) {
    std::optional<Intrinsic::ID> reduction = reductionFor(update.getOperation());
    Value* operand = update.getValOperand();
    bool counts = update.getOperation() == AtomicRMWInst::Add;
    if (!reduction || !shapes.isUniform(update.getPointerOperand()) ||
        !(counts || update.use_empty()))
      return false;

    for (unsigned row : seq(b.tile.rows)) {
      SmallVector<Value*> chunks;
      for (unsigned chunk : seq(b.tile.chunks)) {
        Value* values = b.vector(operand, {row, chunk});
        if (b.isMasked()) {
          Value* neutral = getReductionIdentity(*reduction, operand->getType(), {});
          values = b.CreateSelect(b.mask({row, chunk}), values,
                                  b.CreateVectorSplat(b.tile.lanes, neutral));
        }
        chunks.push_back(values);
      }
      Value* all = chunks.size() == 1 ? chunks.front() : concatenateVectors(b, chunks);
      Value* total = counts && shapes.isUniform(operand)
                         ? b.CreateMul(b.scalar(operand, row),
                                       b.CreateTrunc(b.activeCount(), operand->getType()))
                         : b.CreateUnaryIntrinsic(*reduction, all);
      Instruction* old = b.copy(update, [&](Value* v) {
        return v == update.getPointerOperand() ? b.scalar(v, row) : total;
      });
      if (!update.use_empty()) distribute(update, row, old, chunks);
    }
    return true;
  }

  /// Each lane sees the old value plus what the lanes before it added.
  void distribute(AtomicRMWInst& update, unsigned row, Value* old, ArrayRef<Value*> chunks) {
    unsigned lanes = b.tile.lanes;
    for (auto [chunk, added] : enumerate(chunks)) {
      Value* sums = added;
      for (unsigned step = 1; step < lanes; step *= 2)
        sums =
            b.CreateAdd(sums, b.CreateShuffleVector(sums, Constant::getNullValue(sums->getType()),
                                                    shuffleMask(lanes, [&](unsigned i) {
                                                      return i < step ? lanes : i - step;
                                                    })));
      b.setVector(&update, {row, unsigned(chunk)},
                  b.CreateAdd(b.CreateVectorSplat(lanes, old), b.CreateSub(sums, added)));
      old = b.CreateAdd(old, b.CreateExtractElement(sums, lanes - 1));
    }
  }

  static std::optional<Intrinsic::ID> reductionFor(AtomicRMWInst::BinOp operation) {
    switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
    case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
    default: return std::nullopt;
    }
  }

  void widenMarker(Instruction& call, Marker marker) {
    Value* operand = call.getOperand(0);
    if (marker == Marker::Active) return b.setMask(operand);
    if (marker == Marker::Require) return require(operand);
    if (marker == Marker::Yield) {
      emit(b, marker);
      return;
    }
    Shape shape = shapes.of(&call);
    if (shape.isStrided())
      for (unsigned row : seq(b.rowsOf(&call)))
        b.setScalar(&call, row, scalarMarker(marker, operand, row));
    if (shape.isExact()) return;

    for (Part part : b.partsOf(&call)) {
      if (marker == Marker::FirstRow) {
        b.setVector(&call, part, b.vector(operand, part));
        continue;
      }
      Value* count = std::prev(result.function->arg_end());
      b.setVector(&call, part,
                  b.CreateICmpSLT(b.laneSteps(b.getInt32Ty(), part.chunk, 1),
                                  b.CreateVectorSplat(b.tile.lanes, count), "present"));
    }
  }

  Value* scalarMarker(Marker marker, Value* operand, unsigned row) {
    switch (marker) {
    case Marker::ItemIndex: return b.getInt64(row * b.tile.width());
    case Marker::ItemCount: return b.getInt64(b.tile.size());
    case Marker::Width: return b.getInt64(b.tile.width());
    case Marker::FirstLane: return b.at(operand, {row, {}, b.getInt32(0), false});
    case Marker::LastLane: return b.at(operand, {row, {}, b.getInt32(b.tile.width() - 1), false});
    case Marker::ActiveLane: return b.at(operand, {row, {}, b.firstActive(row).index, false});
    case Marker::FirstRow: return b.scalar(operand, 0);
    case Marker::Any: return b.any(operand, row);
    default: llvm_unreachable("the marker has no scalar form");
    }
  }

  void require(Value* condition) {
    if (!givenUp) {
      givenUp = BasicBlock::Create(source.getContext(), "give.up", result.function);
      IRBuilder<>(givenUp).CreateRet(b.getFalse());
    }
    Value* holds = b.scalar(condition, 0);
    for (unsigned row : seq(1u, b.rowsOf(condition)))
      holds = b.CreateAnd(holds, b.scalar(condition, row));
    BasicBlock* next = b.newBlock("as.expected");
    b.CreateCondBr(b.CreateFreeze(holds), next, givenUp,
                   MDBuilder(source.getContext()).createLikelyBranchWeights());
    b.SetInsertPoint(next);
  }

  void widenTerminator(Instruction& instruction) {
    if (isa<ReturnInst>(instruction)) {
      b.CreateRet(b.getTrue());
      return;
    }
    b.copy(instruction, [&](Value* operand) -> Value* {
      if (auto* block = dyn_cast<BasicBlock>(operand)) return starts[block];
      return shapes.isUniform(operand) ? b.scalar(operand, 0) : b.at(operand, b.firstActive(0));
    });
  }

  void declare(PHINode& phi) {
    Shape shape = shapes.of(&phi);
    unsigned edges = phi.getNumIncomingValues();
    if (shape.isStrided())
      for (unsigned row : seq(b.rowsOf(&phi)))
        b.setScalar(&phi, row, b.CreatePHI(phi.getType(), edges, phi.getName()));
    if (!shape.isExact())
      for (Part part : b.partsOf(&phi))
        b.setVector(&phi, part, b.CreatePHI(b.wideType(phi.getType()), edges, phi.getName()));
  }

  void connect(PHINode& phi) {
    Shape shape = shapes.of(&phi);
    for (auto [from, value] : zip(phi.blocks(), phi.incoming_values())) {
      BasicBlock* end = ends[from];
      b.SetInsertPoint(end->getTerminator());
      if (shape.isStrided())
        for (unsigned row : seq(b.rowsOf(&phi)))
          cast<PHINode>(b.scalar(&phi, row))->addIncoming(b.scalar(value, row), end);
      if (!shape.isExact())
        for (Part part : b.partsOf(&phi))
          cast<PHINode>(b.vector(&phi, part))->addIncoming(b.vector(value, part), end);
    }
  }

  void noteAddress(const Instruction& access) {
    Shape shape = shapes.of(getLoadStorePointerOperand(&access));
    unsigned bits = Shape::allBits;
    if (trustedStride(shape))
      bits =
          shape.bits() - (b.isMasked() && b.isInterior ? 1 : 0); // See PartAddresses::firstAddress.
    else if (Value* index = likelyContiguousIndex(access, shapes))
      bits = index->getType()->getIntegerBitWidth() +
             Log2_64(source.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
    result.bufferLimits.rely(access, bits);
  }

  Function& source;
  BlockOrder order;
  Shapes shapes, rowShapes;
  TileBuilder b;
  MeetingWidener meetings{b};
  Widened result{};
  DenseMap<BasicBlock*, BasicBlock*> starts, ends;
  DenseMap<Value*, Fields> callResults;
  BasicBlock* givenUp = nullptr;
};

bool hasVectorForm(const Type* type) {
  const Type* element = type->getScalarType();
  return element->isIntegerTy() || element->isFloatingPointTy() || type->isPointerTy();
}

/// Only whole elements can be laid side by side in memory.
bool fillsItsBytes(Type* type, const DataLayout& layout) {
  Type* element = type->getScalarType();
  return layout.getTypeSizeInBits(element) == layout.getTypeAllocSizeInBits(element);
}

bool isSupported(const Instruction& instruction) {
  if (isa<AllocaInst, VAArgInst>(instruction)) return false;
  if (isa<LoadInst, StoreInst>(instruction)) {
    Type* type = getLoadStoreType(&instruction);
    return hasVectorForm(type) && fillsItsBytes(type, instruction.getDataLayout());
  }

  // Pairs, such as compare-and-exchange returns, may only be taken apart.
  Type* type = instruction.getType();
  if (auto* record = dyn_cast<StructType>(type))
    return !isa<PHINode>(instruction) && all_of(record->elements(), [](Type* t) {
      return hasVectorForm(t) && !t->isVectorTy();
    }) && all_of(instruction.users(), IsaPred<ExtractValueInst>);
  return type->isVoidTy() || hasVectorForm(type);
}

} // namespace

Widened widen(Function& function, Tile tile, Orientation orientation, VectorUnit unit,
              bool partialTile) {
  return Widener(function, tile, orientation, unit, partialTile).run();
}

const Instruction* findUnsupported(const Function& function) {
  for (const Instruction& instruction : instructions(function))
    if (!isSupported(instruction)) return &instruction;
  return nullptr;
}

} // namespace cruller::vectorizer
