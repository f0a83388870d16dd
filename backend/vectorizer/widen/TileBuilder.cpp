#include "vectorizer/widen/TileBuilder.h"

#include "vectorizer/Markers.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::vectorizer {
namespace {

/// How much of an address's arithmetic is repeated for each lane, at most.
constexpr unsigned recomputeDepth = 6;

bool isAddressArithmetic(const Instruction& instruction) {
  if (!instruction.getType()->isIntOrPtrTy()) return false;
  if (isa<CastInst>(instruction)) return instruction.getOperand(0)->getType()->isIntOrPtrTy();
  return isa<GetElementPtrInst>(instruction) ||
         (isa<BinaryOperator>(instruction) && !instruction.isIntDivRem());
}

} // namespace

SmallVector<int, 64> shuffleMask(unsigned size, function_ref<int(unsigned)> source) {
  return to_vector<64>(map_range(seq(size), source));
}

Type* TileBuilder::wideType(Type* type) const {
  if (auto* record = dyn_cast<StructType>(type))
    return StructType::get(
        Context, map_to_vector(record->elements(), [&](Type* field) { return wideType(field); }));
  return FixedVectorType::get(type->getScalarType(), elementsOf(type) * tile.lanes);
}

unsigned TileBuilder::rowsOf(const Value* value) const {
  auto isShared = [&](const Value* v) { return rowShapes.isUniform(v); };
  auto* instruction = dyn_cast<Instruction>(value);
  if (instruction && value->getType()->isVoidTy())
    return !actsPerItem(*instruction) && all_of(instruction->operands(), isShared) ? 1 : tile.rows;
  return isShared(value) ? 1 : tile.rows;
}

SmallVector<Part> TileBuilder::partsOf(const Value* value) const {
  SmallVector<Part> parts;
  for (unsigned row : seq(rowsOf(value)))
    for (unsigned chunk : seq(tile.chunks)) parts.push_back({row, chunk});
  return parts;
}

unsigned TileBuilder::slotOf(const Value* value, Part part) const {
  return (rowsOf(value) == 1 ? 0 : part.row) * tile.chunks + part.chunk;
}

void TileBuilder::setScalar(const Value* value, unsigned row, Value* form) {
  auto& forms = scalars[value];
  forms.resize(rowsOf(value));
  forms[row] = form;
}

void TileBuilder::setVector(const Value* value, Part part, Value* form) {
  auto& forms = vectors[value];
  forms.resize(rowsOf(value) * tile.chunks);
  forms[slotOf(value, part)] = form;
}

Value* TileBuilder::scalar(Value* value, unsigned row) {
  if (!isa<Instruction, Argument>(value)) return value;
  const auto& forms = scalars.at(value);
  return forms[forms.size() == 1 ? 0 : row];
}

Constant* TileBuilder::laneSteps(Type* type, unsigned chunk, int64_t step) const {
  return ConstantVector::get(map_to_vector(seq(tile.lanes), [&](unsigned i) -> Constant* {
    APInt offset(64, uint64_t(step) * (chunk * tile.lanes + i));
    return ConstantInt::get(type, offset.trunc(type->getIntegerBitWidth()));
  }));
}

// Exactly strided values get their vector form where it is used, which keeps it out of registers
// in between. Loop-invariant code motion takes it out of loops again.
Value* TileBuilder::vector(Value* value, Part part) {
  Shape shape = shapes.of(value);
  if (!shape.isExact()) return vectors.at(value)[slotOf(value, part)];

  Value* first = scalar(value, part.row);
  Type* type = value->getType();
  if (auto* record = dyn_cast<StructType>(type)) {
    Value* wide = PoisonValue::get(wideType(type));
    for (unsigned i : seq(record->getNumElements()))
      wide =
          CreateInsertValue(wide, CreateVectorSplat(tile.lanes, CreateExtractValue(first, i)), i);
    return wide;
  }
  if (type->isVectorTy()) {
    unsigned elements = elementsOf(type);
    return CreateShuffleVector(
        first, shuffleMask(elements * tile.lanes, [&](unsigned i) { return i % elements; }));
  }
  if (shape.isUniform()) return CreateVectorSplat(tile.lanes, first);
  if (type->isPointerTy())
    return CreatePtrAdd(first, laneSteps(getInt64Ty(), part.chunk, shape.stride()));
  return CreateAdd(CreateVectorSplat(tile.lanes, first),
                   laneSteps(type, part.chunk, shape.stride()));
}

Value* TileBuilder::indexInRow(Lane lane) {
  return lane.chunk ? CreateAdd(lane.index, getInt32(*lane.chunk * tile.lanes)) : lane.index;
}

Value* TileBuilder::at(Value* value, Lane lane) { return at(value, lane, recomputeDepth); }

Value* TileBuilder::at(Value* value, Lane lane, unsigned depth) {
  Shape shape = shapes.of(value);
  if (shape.isUniform()) return scalar(value, lane.row);
  Value* index = indexInRow(lane);
  if (shape.isStrided() && match(index, m_Zero())) return scalar(value, lane.row);

  Type* type = value->getType();
  if (shape.isExact()) {
    Value* offset = CreateMul(CreateZExt(index, getInt64Ty()), getInt64(shape.stride()));
    Value* first = scalar(value, lane.row);
    return type->isPointerTy() ? CreatePtrAdd(first, offset)
                               : CreateAdd(first, CreateTrunc(offset, type));
  }

  if (auto& instruction = *cast<Instruction>(value); isCheaperRecomputed(instruction, depth)) {
    auto operandFor = [&](Value* operand) { return at(operand, lane, depth - 1); };
    return lane.isInUse ? copy(instruction, operandFor) : copyWrapping(instruction, operandFor);
  }

  if (auto* known = dyn_cast<ConstantInt>(index)) {
    unsigned i = known->getZExtValue();
    return extract(vector(value, {lane.row, i / tile.lanes}), type, getInt32(i % tile.lanes));
  }
  if (lane.chunk || tile.chunks == 1)
    return extract(vector(value, {lane.row, lane.chunk.value_or(0)}), type, lane.index);
  auto chunks =
      map_to_vector(seq(tile.chunks), [&](unsigned c) { return vector(value, {lane.row, c}); });
  return extract(concatenateVectors(*this, chunks), type, index);
}

// Taking a lane out of a vector costs several scalar operations, and x86 addresses extend, scale
// and add for free.
bool TileBuilder::isCheaperRecomputed(const Instruction& instruction, unsigned depth) const {
  if (depth == 0 || !isAddressArithmetic(instruction)) return false;
  if (comesFromStrided(&instruction, depth)) return true;
  auto differing = count_if(instruction.operands(), [&](Value* v) { return !shapes.isUniform(v); });
  return differing == 1 && (isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction) ||
                            match(&instruction, m_AddLike(m_Value(), m_Value())));
}

bool TileBuilder::comesFromStrided(const Value* value, unsigned depth) const {
  if (shapes.of(value).isExact()) return true;
  const auto& instruction = *cast<Instruction>(value);
  return depth > 0 && isAddressArithmetic(instruction) &&
         all_of(instruction.operands(), [&](Value* v) { return comesFromStrided(v, depth - 1); });
}

Value* TileBuilder::extract(Value* wide, Type* type, Value* index) {
  if (!type->isVectorTy()) return CreateExtractElement(wide, index);
  unsigned elements = elementsOf(type);
  if (auto* known = dyn_cast<ConstantInt>(index))
    return CreateShuffleVector(wide,
                               createSequentialMask(known->getZExtValue() * elements, elements, 0));
  Value* result = PoisonValue::get(type);
  Value* start = CreateMul(index, getInt32(elements));
  for (unsigned i : seq(elements))
    result =
        CreateInsertElement(result, CreateExtractElement(wide, CreateAdd(start, getInt32(i))), i);
  return result;
}

Instruction* TileBuilder::copy(const Instruction& instruction,
                               function_ref<Value*(Value*)> operandFor) {
  auto operands = map_to_vector(instruction.operand_values(),
                                [&](const Value* v) { return operandFor(const_cast<Value*>(v)); });
  Instruction* result = instruction.clone();
  for (auto [i, operand] : enumerate(operands)) result->setOperand(i, operand);
  return Insert(result, instruction.getName());
}

Value* TileBuilder::copyWrapping(const Instruction& instruction,
                                 function_ref<Value*(Value*)> operandFor) {
  // Its stride was derived from the sum, whether or not this lane's operands are disjoint.
  if (match(&instruction, m_DisjointOr(m_Value(), m_Value()))) {
    Value* left = operandFor(instruction.getOperand(0));
    return CreateAdd(left, operandFor(instruction.getOperand(1)), instruction.getName());
  }
  Instruction* result = copy(instruction, operandFor);
  result->dropPoisonGeneratingAnnotations();
  return result;
}

// A uniform mask is true in a block that runs.
void TileBuilder::setMask(Value* mask) {
  activeMask = mask && !shapes.isUniform(mask) ? mask : nullptr;
}

Value* TileBuilder::allActive(Part part) {
  Value* bits = bitsOf(mask(part));
  return CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

Value* TileBuilder::unmasked(function_ref<Value*()> body) {
  SaveAndRestore<Value*> without(activeMask, nullptr);
  return body();
}

Value* TileBuilder::bitsOf(Value* condition) {
  return CreateBitCast(condition, getIntNTy(elementsOf(condition->getType())));
}

Value* TileBuilder::any(Value* condition, unsigned row) {
  if (shapes.isUniform(condition)) return scalar(condition, row);
  Value* merged = vector(condition, {row, 0});
  for (unsigned chunk : seq(1u, tile.chunks))
    merged = CreateOr(merged, vector(condition, {row, chunk}));
  return CreateIsNotNull(bitsOf(merged));
}

Value* TileBuilder::activeBits() {
  Value* bits = getInt64(0);
  for (unsigned chunk : seq(tile.chunks)) {
    Value* ofChunk = CreateZExt(bitsOf(mask({0, chunk})), getInt64Ty());
    bits = CreateOr(CreateShl(ofChunk, chunk * tile.lanes), bits);
  }
  return bits;
}

Lane TileBuilder::firstActive(unsigned row, unsigned chunk) {
  if (!isMasked() || (chunk == 0 && markerOf(activeMask) == Marker::Present))
    return {row, {}, getInt32(chunk * tile.lanes)};
  Value* bits = activeBits();
  if (chunk != 0) {
    Value* later = CreateAnd(bits, ~uint64_t{0} << chunk * tile.lanes);
    bits = CreateSelect(CreateIsNull(later), bits, later);
  }
  Value* index = CreateBinaryIntrinsic(Intrinsic::cttz, bits, getTrue());
  return {row, {}, CreateTrunc(index, getInt32Ty())};
}

Lane TileBuilder::lastActive(unsigned row) {
  if (!isMasked()) return {row, {}, getInt32(tile.width() - 1)};
  Value* above = CreateBinaryIntrinsic(Intrinsic::ctlz, activeBits(), getTrue());
  return {row, {}, CreateSub(getInt32(63), CreateTrunc(above, getInt32Ty()))};
}

Value* TileBuilder::activeCount() {
  return isMasked() ? CreateUnaryIntrinsic(Intrinsic::ctpop, activeBits())
                    : static_cast<Value*>(getInt64(tile.width()));
}

BasicBlock* TileBuilder::newBlock(const Twine& name) {
  return BasicBlock::Create(Context, name, BB->getParent(), BB->getNextNode());
}

AllocaInst* TileBuilder::newSlot(Type* type) {
  return new AllocaInst(type, 0, "lanes", BB->getParent()->getEntryBlock().begin());
}

Value* TileBuilder::forEachLane(Part part, Type* result, bool unrolled,
                                function_ref<Value*(Lane)> body) {
  auto* record = dyn_cast<StructType>(result);
  SmallVector<Type*, 2> fields;
  if (record)
    append_range(fields, record->elements());
  else if (!result->isVoidTy())
    fields.push_back(result);
  auto fieldOf = [&](Value* value, unsigned i) {
    return record ? CreateExtractValue(value, i) : value;
  };

  SmallVector<Value*, 2> wide;
  if (unrolled && !isMasked()) {
    auto values = map_to_vector(seq(tile.lanes), [&](unsigned i) { return body(lane(part, i)); });
    for (auto [i, type] : enumerate(fields)) {
      Value* gathered = PoisonValue::get(wideType(type));
      if (type->isVectorTy())
        gathered = concatenateVectors(*this, values);
      else
        for (auto [index, value] : enumerate(values))
          gathered = CreateInsertElement(gathered, fieldOf(value, i), index);
      wide.push_back(gathered);
    }
  } else {
    // Results collect in memory, where integers take a whole power of two of bytes.
    auto stored = [&](Type* type) {
      return type->isIntOrIntVectorTy()
                 ? type->getWithNewBitWidth(bit_ceil(std::max(8u, type->getScalarSizeInBits())))
                 : type;
    };
    auto slots = map_to_vector(fields, [&](Type* type) { return newSlot(wideType(stored(type))); });
    Value* all = isMasked() ? CreateZExt(bitsOf(mask(part)), getInt32Ty())
                            : getInt32(maskTrailingOnes<uint32_t>(tile.lanes));
    BasicBlock *before = BB, *after = newBlock("lanes.done"), *loop = newBlock("lane");
    CreateCondBr(CreateIsNotNull(all), loop, after);

    SetInsertPoint(loop);
    PHINode* left = CreatePHI(getInt32Ty(), 2);
    Value* index = CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue());
    Value* value = body({part.row, part.chunk, index});
    for (auto [i, type] : enumerate(fields)) {
      Type* element = stored(type)->getScalarType();
      Value* place = CreateGEP(ArrayType::get(element, elementsOf(type)), slots[i], index);
      CreateAlignedStore(CreateZExt(fieldOf(value, i), stored(type)), place, Align(1));
    }
    Value* rest = CreateAnd(left, CreateSub(left, getInt32(1)));
    left->addIncoming(all, before);
    left->addIncoming(rest, BB);
    CreateCondBr(CreateIsNotNull(rest), loop, after);

    SetInsertPoint(after);
    for (auto [type, slot] : zip(fields, slots))
      wide.push_back(CreateTrunc(CreateLoad(slot->getAllocatedType(), slot), wideType(type)));
  }

  if (!record) return wide.empty() ? nullptr : wide.front();
  Value* aggregate = PoisonValue::get(wideType(record));
  for (auto [i, field] : enumerate(wide)) aggregate = CreateInsertValue(aggregate, field, i);
  return aggregate;
}

Value* TileBuilder::choose(Value* condition, function_ref<Value*()> likely,
                           function_ref<Value*()> otherwise) {
  BasicBlock *after = newBlock("merge"), *second = newBlock("slow"), *first = newBlock("fast");
  CreateCondBr(condition, first, second, MDBuilder(Context).createBranchWeights(8, 1));
  auto emitSide = [&](BasicBlock* block, function_ref<Value*()> side) {
    SetInsertPoint(block);
    Value* value = side();
    CreateBr(after);
    return std::pair(value, BB);
  };
  auto [firstValue, firstEnd] = emitSide(first, likely);
  auto [secondValue, secondEnd] = emitSide(second, otherwise);

  SetInsertPoint(after);
  if (!firstValue || firstValue->getType()->isVoidTy()) return nullptr;
  PHINode* result = CreatePHI(firstValue->getType(), 2);
  result->addIncoming(firstValue, firstEnd);
  result->addIncoming(secondValue, secondEnd);
  return result;
}

} // namespace cruller::vectorizer
