// The memory that a kernel's work-items need beside its arguments. Until the group function is
// finished each piece is a variable of its own, so that alias analysis keeps them apart.
#pragma once

#include "vectorizer/Tile.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace cruller::cpu {

/// Room in the thread's scratch memory for one thing of each work-item.
struct ScratchArray {
  llvm::GlobalVariable* variable;
  uint64_t bytesPerItem;
  llvm::Align alignment;
};

/// A value that crosses a barrier and is the same for the whole group. Work-items run one after
/// another, so each reads `before` and writes `after`.
struct SharedValue {
  llvm::GlobalVariable *before, *after;
};

struct Storage {
  /// Whether scratch arrays cover the whole group, or only the tile that is running.
  bool spansGroup = false;
  /// Neighbours in a vector have neighbouring places.
  vectorizer::Orientation orientation;
  /// 0 unless work-items run in sub-groups. Each then has this many places.
  unsigned subGroupSize = 0;
  std::vector<ScratchArray> arrays;
  std::vector<SharedValue> shared;

  llvm::GlobalVariable* addArray(llvm::Module& module, const llvm::Twine& name,
                                 uint64_t bytesPerItem, llvm::Align alignment);
  SharedValue addShared(llvm::Module& module, const llvm::Twine& name, llvm::Type* type);

  /// The local linear id, from the ids of the sub-group and the lane.
  llvm::Value* linearId(llvm::IRBuilderBase& builder) const;

  /// The work-item's place in each array, and how many places there are.
  llvm::Value* slot(llvm::IRBuilderBase& builder) const;
  llvm::Value* slotCount(llvm::IRBuilderBase& builder) const;

  /// That for a group of so many work-items.
  llvm::Value* slotsFor(llvm::IRBuilderBase& builder, llvm::Value* items) const;

  uint64_t bytesPerItem() const;

  /// Whether it matters that each work-item runs the instruction, and not just one of them.
  bool hasOwnEffect(const llvm::Instruction& instruction) const;
};

} // namespace cruller::cpu
