// An IR builder that knows what each value of one work-item has become in the tile.
#pragma once

#include "vectorizer/Tile.h"
#include "vectorizer/analysis/Shapes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace cruller::vectorizer {

/// One vector's worth of a tile.
struct Part {
  unsigned row = 0;
  unsigned chunk = 0;
};

/// One work-item of a tile.
struct Lane {
  unsigned row;
  /// If absent, `index` counts from the start of the row.
  std::optional<unsigned> chunk;
  llvm::Value* index;
  /// Whether the value asked for is one that the work-item really uses, and so did not overflow.
  bool isInUse = true;
};

/// A value has up to two forms. A strided one has its *scalar* form, that of the first lane of each
/// row. One that is not exactly strided has a *vector* form for each part. A value of vector type
/// has its lanes one after another there, as they would lie in an array.
class TileBuilder : public llvm::IRBuilder<> {
public:
  TileBuilder(llvm::LLVMContext& context, const Shapes& alongLanes, const Shapes& alongRows,
              Tile tile, VectorUnit unit)
      : IRBuilder(context), shapes(alongLanes), tile(tile), unit(unit), rowShapes(alongRows) {}

  const Shapes& shapes;
  const Tile tile;
  const VectorUnit unit;
  /// Whether the code is for full tiles. It is then worth more instructions, and may be wrong for a
  /// buffer past its limit even with one work-item active.
  bool isInterior = false;

  llvm::Type* wideType(llvm::Type* type) const;

  /// 1 if all rows share the value, or for an instruction without one, its operands.
  unsigned rowsOf(const llvm::Value* value) const;
  llvm::SmallVector<Part> partsOf(const llvm::Value* value) const;

  llvm::Value* scalar(llvm::Value* value, unsigned row);
  llvm::Value* vector(llvm::Value* value, Part part);
  llvm::Value* at(llvm::Value* value, Lane lane);
  Lane lane(Part part, unsigned index) { return {part.row, part.chunk, getInt32(index)}; }

  void setScalar(const llvm::Value* value, unsigned row, llvm::Value* form);
  void setVector(const llvm::Value* value, Part part, llvm::Value* form);

  /// A copy of the instruction with other operands.
  llvm::Instruction* copy(const llvm::Instruction& instruction,
                          llvm::function_ref<llvm::Value*(llvm::Value*)> operandFor);

  /// The same for a lane that may not be active, whose arithmetic may therefore overflow.
  llvm::Value* copyWrapping(const llvm::Instruction& instruction,
                            llvm::function_ref<llvm::Value*(llvm::Value*)> operandFor);

  /// Takes the i1 of one work-item, or null if all are active.
  void setMask(llvm::Value* mask);
  bool isMasked() const { return activeMask != nullptr; }
  llvm::Value* mask(Part part) { return vector(activeMask, part); }
  llvm::Value* allActive(Part part);
  /// Emits code for where all lanes are known to be active.
  llvm::Value* unmasked(llvm::function_ref<llvm::Value*()> body);
  /// From this chunk on, if there is any.
  Lane firstActive(unsigned row, unsigned chunk = 0);
  Lane lastActive(unsigned row);
  llvm::Value* activeCount();
  /// An i64 with a bit for each active lane of a row. Needs a mask.
  llvm::Value* activeBits();

  /// Bit i is lane i of a vector of i1.
  llvm::Value* bitsOf(llvm::Value* condition);
  /// Of a condition of one work-item, in a row.
  llvm::Value* any(llvm::Value* condition, unsigned row);

  /// Emits `body` for each active lane in order, and gathers what it returns, if `result` is not
  /// void. A loop keeps the code small; `unrolled` asks for speed where there is no mask.
  llvm::Value* forEachLane(Part part, llvm::Type* result, bool unrolled,
                           llvm::function_ref<llvm::Value*(Lane)> body);

  /// Emits an if-else, of which the first side is the likely one, and merges the results.
  llvm::Value* choose(llvm::Value* condition, llvm::function_ref<llvm::Value*()> likely,
                      llvm::function_ref<llvm::Value*()> otherwise);

  llvm::BasicBlock* newBlock(const llvm::Twine& name);
  llvm::AllocaInst* newSlot(llvm::Type* type);

  /// 0, 1, 2 and so on from a chunk's first lane, times `step`.
  llvm::Constant* laneSteps(llvm::Type* type, unsigned chunk, int64_t step) const;

private:
  unsigned slotOf(const llvm::Value* value, Part part) const;
  llvm::Value* at(llvm::Value* value, Lane lane, unsigned depth);
  bool isCheaperRecomputed(const llvm::Instruction& instruction, unsigned depth) const;
  bool comesFromStrided(const llvm::Value* value, unsigned depth) const;
  llvm::Value* indexInRow(Lane lane);
  llvm::Value* extract(llvm::Value* wide, llvm::Type* type, llvm::Value* index);

  const Shapes& rowShapes;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<llvm::Value*, 1>> scalars, vectors;
  llvm::Value* activeMask = nullptr;
};

/// A shuffle mask of `size` elements, of which the i-th is `source(i)`.
llvm::SmallVector<int, 64> shuffleMask(unsigned size, llvm::function_ref<int(unsigned)> source);

} // namespace cruller::vectorizer
