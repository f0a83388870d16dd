#include "vectorizer/widen/Transpose.h"

#include "vectorizer/widen/TileBuilder.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace cruller::vectorizer {
namespace {

constexpr unsigned blockBits = 128;

/// Transposes the square that each block position forms across the n vectors.
Fields transposeBlocks(IRBuilderBase& builder, Fields rows) {
  unsigned n = rows.size(), size = elementsOf(rows.front()->getType());
  for (unsigned round = 1; round < n; round *= 2) {
    Fields next;
    for (unsigned i : seq(n / 2))
      for (unsigned half : {0u, n / 2})
        next.push_back(builder.CreateShuffleVector(
            rows[i], rows[i + n / 2], shuffleMask(size, [&](unsigned k) {
              return k / n * n + half + k % n / 2 + k % 2 * size;
            })));
    rows = std::move(next);
  }
  return rows;
}

/// The type of one lane, if a record of small integers fits in one: shifts then do the shuffling.
IntegerType* packedType(Type* element, unsigned count) {
  unsigned bits = element->getScalarSizeInBits() * count;
  bool packs = (element->isIntegerTy(8) || element->isIntegerTy(16)) && (bits == 16 || bits == 32);
  return packs ? IntegerType::get(element->getContext(), bits) : nullptr;
}

} // namespace

std::optional<unsigned> elementsPerBlock(Type* record, unsigned lanes) {
  unsigned bits = record->getScalarSizeInBits();
  if (bits != 32 && bits != 64) return std::nullopt;
  unsigned n = blockBits / bits;
  return elementsOf(record) % n == 0 && lanes % n == 0 ? std::optional(n) : std::nullopt;
}

Fields fieldsFromBlocks(IRBuilderBase& builder, Type* record, unsigned lanes,
                        function_ref<Value*(unsigned, unsigned)> block) {
  unsigned n = *elementsPerBlock(record, lanes);
  Fields fields;
  for (unsigned first = 0; first < elementsOf(record); first += n) {
    Fields rows;
    for (unsigned row : seq(n)) {
      Fields blocks;
      for (unsigned lane = row; lane < lanes; lane += n) blocks.push_back(block(lane, first));
      rows.push_back(blocks.size() == 1 ? blocks.front() : concatenateVectors(builder, blocks));
    }
    append_range(fields, transposeBlocks(builder, rows));
  }
  return fields;
}

void fieldsToBlocks(IRBuilderBase& builder, ArrayRef<Value*> fields,
                    function_ref<void(unsigned, unsigned, Value*)> consume) {
  Type* type = fields.front()->getType();
  unsigned n = blockBits / type->getScalarSizeInBits();
  Fields rows;
  for (unsigned first = 0; first < fields.size(); first += n)
    append_range(rows, transposeBlocks(builder, Fields(fields.slice(first, n))));
  for (unsigned lane : seq(elementsOf(type)))
    for (unsigned first = 0; first < fields.size(); first += n)
      consume(lane, first,
              builder.CreateShuffleVector(rows[first + lane % n],
                                          createSequentialMask(lane / n * n, n, 0)));
}

Value* fieldOfRecords(IRBuilderBase& builder, Value* records, unsigned lanes, unsigned field) {
  Type* element = records->getType()->getScalarType();
  unsigned count = elementsOf(records->getType()) / lanes;
  if (IntegerType* packed = packedType(element, count)) {
    Value* words = builder.CreateBitCast(records, FixedVectorType::get(packed, lanes));
    return builder.CreateTrunc(builder.CreateLShr(words, field * element->getIntegerBitWidth()),
                               FixedVectorType::get(element, lanes));
  }
  return builder.CreateShuffleVector(records, createStrideMask(field, count, lanes));
}

Value* recordsFromFields(IRBuilderBase& builder, ArrayRef<Value*> fields) {
  if (fields.size() == 1) return fields.front();
  Type* element = fields.front()->getType()->getScalarType();
  unsigned lanes = elementsOf(fields.front()->getType());
  if (IntegerType* packed = packedType(element, fields.size())) {
    auto* wordsType = FixedVectorType::get(packed, lanes);
    Value* words = Constant::getNullValue(wordsType);
    // A field that was never set must not poison its neighbours.
    for (auto [i, field] : enumerate(fields))
      if (!isa<UndefValue>(field))
        words = builder.CreateOr(builder.CreateShl(builder.CreateZExt(field, wordsType),
                                                   i * element->getIntegerBitWidth()),
                                 words);
    return builder.CreateBitCast(words, FixedVectorType::get(element, lanes * fields.size()));
  }
  return builder.CreateShuffleVector(concatenateVectors(builder, fields),
                                     createInterleaveMask(lanes, fields.size()));
}

} // namespace cruller::vectorizer
