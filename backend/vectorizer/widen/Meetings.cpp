#include "vectorizer/widen/Meetings.h"

#include "passes/Primitives.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;
using cruller::passes::Primitive;

namespace cruller::vectorizer {
namespace {

/// The lane ids are constants by now, but nothing has folded what is computed from them.
Constant* folded(Value* value, unsigned depth = 10) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return dyn_cast<Constant>(value);
  if (depth == 0 || isa<PHINode>(instruction) || instruction->mayReadFromMemory()) return nullptr;
  SmallVector<Constant*, 4> operands;
  for (Value* operand : instruction->operands())
    if (!operands.emplace_back(folded(operand, depth - 1))) return nullptr;
  return ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout());
}

/// Names only the chunks that it reads, so that the work on the others may be dropped.
Value* pick(TileBuilder& b, ArrayRef<Value*> chunks, const Constant& pattern) {
  unsigned lanes = b.tile.lanes;
  SmallVector<Value*, 4> sources;
  auto mask = shuffleMask(lanes, [&](unsigned i) -> int {
    auto* lane = dyn_cast_or_null<ConstantInt>(pattern.getAggregateElement(i));
    if (!lane) return PoisonMaskElem;
    unsigned index = lane->getZExtValue() % b.tile.width();
    if (!is_contained(sources, chunks[index / lanes])) sources.push_back(chunks[index / lanes]);
    return (find(sources, chunks[index / lanes]) - sources.begin()) * lanes + index % lanes;
  });
  if (sources.size() > 2) return b.CreateShuffleVector(concatenateVectors(b, sources), mask);
  sources.resize(2, PoisonValue::get(chunks.front()->getType()));
  return b.CreateShuffleVector(sources[0], sources[1], mask);
}

} // namespace

void MeetingWidener::widen(CallInst& call) {
  // Lanes run in lockstep, so a barrier has done its work by keeping the optimiser at bay.
  if (call.getType()->isVoidTy()) return;
  Primitive primitive = *passes::primitiveOf(&call);
  for (unsigned row : seq(b.rowsOf(&call))) {
    if (!passes::isShuffle(primitive)) {
      Value* predicate = primitive == Primitive::Ballot ? call.getArgOperand(1) : b.getTrue();
      b.setScalar(&call, row, ballot(predicate, row));
    } else if (b.shapes.isUniform(&call)) {
      b.setScalar(&call, row, broadcast(call.getArgOperand(1), call.getArgOperand(2), row));
    } else {
      for (auto [chunk, wide] :
           enumerate(shuffle(call.getArgOperand(1), call.getArgOperand(2), row)))
        b.setVector(&call, {row, unsigned(chunk)}, wide);
    }
  }
}

Value* MeetingWidener::ballot(Value* predicate, unsigned row) {
  if (b.shapes.isUniform(predicate)) {
    Value* active = b.isMasked() ? b.CreateTrunc(b.activeBits(), b.getInt32Ty())
                                 : b.getInt32(maskTrailingOnes<uint32_t>(b.tile.width()));
    return b.CreateSelect(b.scalar(predicate, row), active, b.getInt32(0));
  }
  Value* bits = b.getInt32(0);
  for (unsigned chunk : seq(b.tile.chunks)) {
    Value* votes = b.vector(predicate, {row, chunk});
    if (b.isMasked()) votes = b.CreateLogicalAnd(b.mask({row, chunk}), votes);
    Value* ofChunk = b.CreateZExt(b.bitsOf(votes), b.getInt32Ty());
    bits = b.CreateOr(b.CreateShl(ofChunk, chunk * b.tile.lanes), bits);
  }
  return bits;
}

Value* MeetingWidener::broadcast(Value* value, Value* lane, unsigned row) {
  if (b.shapes.isUniform(value)) return b.scalar(value, row);
  Value* index = b.scalar(lane, row);
  Constant* known = folded(index);
  index = b.CreateAnd(known ? known : index, b.tile.width() - 1);
  if (known || b.shapes.of(value).isExact()) return b.at(value, {row, {}, index, false});
  return b.CreateLoad(value->getType(), b.CreateGEP(value->getType(), inMemory(value, row), index));
}

MeetingWidener::Vectors MeetingWidener::shuffle(Value* value, Value* lane, unsigned row) {
  Vectors values = chunksOf(value, row), lanes = chunksOf(lane, row);
  auto patterns = map_to_vector(lanes, [](Value* chunk) { return folded(chunk); });
  if (!is_contained(patterns, nullptr))
    return map_to_vector<4>(patterns, [&](Constant* pattern) { return pick(b, values, *pattern); });

  Value *all = join(values), *indices = join(lanes);
  if (value->getType()->isIntegerTy(32)) return split(permute(all, indices), b.tile.lanes);
  auto half = [&](unsigned shift) {
    Value* moved = permute(b.CreateTrunc(b.CreateLShr(all, shift), indices->getType()), indices);
    return b.CreateShl(b.CreateZExt(moved, all->getType()), shift);
  };
  Value* low = half(0);
  return split(b.CreateOr(low, half(32)), b.tile.lanes);
}

/// Of a whole row of words, by indices that are not known.
Value* MeetingWidener::permute(Value* values, Value* lanes) {
  unsigned width = b.tile.width(), size = std::min(width, b.unit.lanes);
  if (!b.unit.hasMaskedMoves) {
    Value *memory = b.newSlot(values->getType()), *result = PoisonValue::get(values->getType());
    b.CreateStore(values, memory);
    lanes = b.CreateAnd(b.CreateFreeze(lanes), width - 1);
    for (unsigned i : seq(width)) {
      Value* address = b.CreateGEP(b.getInt32Ty(), memory, b.CreateExtractElement(lanes, i));
      result = b.CreateInsertElement(result, b.CreateLoad(b.getInt32Ty(), address), i);
    }
    return result;
  }

  // Each register is permuted by the low bits of the indices, and the others choose among them.
  Intrinsic::ID id = size == 16 ? Intrinsic::x86_avx512_permvar_si_512 : Intrinsic::x86_avx2_permd;
  Vectors sources = split(values, size);
  return join(map_to_vector<4>(split(lanes, size), [&](Value* indices) {
    Vectors choices = map_to_vector<4>(sources, [&](Value* source) -> Value* {
      return b.CreateIntrinsic(id, {}, {source, indices});
    });
    for (unsigned step = 1; step < choices.size(); step *= 2) {
      Value* isUpper = b.CreateIsNeg(b.CreateShl(indices, 31 - Log2_32(step * size)));
      for (unsigned i = 0; i < choices.size(); i += 2 * step)
        choices[i] = b.CreateSelect(isUpper, choices[i + step], choices[i]);
    }
    return choices.front();
  }));
}

MeetingWidener::Vectors MeetingWidener::chunksOf(Value* value, unsigned row) {
  return map_to_vector<4>(seq(b.tile.chunks),
                          [&](unsigned c) { return b.vector(value, {row, c}); });
}

MeetingWidener::Vectors MeetingWidener::split(Value* whole, unsigned size) {
  return map_to_vector<4>(seq(b.tile.width() / size), [&](unsigned i) {
    return b.CreateShuffleVector(whole, createSequentialMask(i * size, size, 0));
  });
}

Value* MeetingWidener::join(const Vectors& pieces) {
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(b, pieces);
}

/// A copy that is made where the value is computed, so that a loop over its lanes only loads.
Value* MeetingWidener::inMemory(Value* value, unsigned row) {
  Value*& copy = copies[{value, b.rowsOf(value) == 1 ? 0 : row}];
  if (copy) return copy;
  copy = b.newSlot(ArrayType::get(b.wideType(value->getType()), b.tile.chunks));
  for (auto [chunk, wide] : enumerate(chunksOf(value, row))) {
    // A constant or an argument is there from the start.
    auto* definition = cast<Instruction>(isa<Instruction>(wide) ? wide : copy);
    IRBuilder<> there(definition->getParent(), isa<PHINode>(definition)
                                                   ? definition->getParent()->getFirstInsertionPt()
                                                   : std::next(definition->getIterator()));
    there.CreateStore(wide, there.CreateConstGEP1_32(wide->getType(), copy, chunk));
  }
  return copy;
}

} // namespace cruller::vectorizer
