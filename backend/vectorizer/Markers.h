// Calls by which the IR of one work-item speaks of the tile around it. They let all transforms but
// the last work on scalar code; widening gives them their meaning.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cruller::vectorizer {

enum class Marker {
  ItemIndex,  ///< i64 (): this work-item's number in its tile.
  ItemCount,  ///< i64 (): the size of the tile.
  Width,      ///< i64 (): the length of a row.
  Present,    ///< i1 (): whether this lane of a partly filled tile holds a work-item.
  FirstLane,  ///< T (T): the value in the first lane of this row.
  LastLane,   ///< T (T): the value in the last lane of this row.
  ActiveLane, ///< T (T): the value in the first active lane of this row.
  FirstRow,   ///< T (T): the value in this lane of the first row.
  Any,        ///< i1 (i1): whether the value is true in any lane.
  Active,     ///< void (i1): the rest of the block runs in these lanes only.
  Require,    ///< void (i1): gives the tile up unless the value, the same along a row, is true.
  Yield,      ///< void (): lets the group's other tiles run. It outlasts widening.
};

std::optional<Marker> markerOf(const llvm::Value* value);

llvm::CallInst* emit(llvm::IRBuilderBase& builder, Marker marker, llvm::Value* operand = nullptr);

/// On a branch that a correct kernel takes the same way in all work-items.
inline constexpr llvm::StringLiteral likelyUniformMetadata = "cruller.likely.uniform";

/// On a function whose code must be right for buffers of any size, and so takes no stride on trust.
inline constexpr llvm::StringLiteral anyBufferSizeAttribute = "cruller-any-buffer-size";

/// On a variable whose content means nothing once the function returns.
inline constexpr llvm::StringLiteral temporaryAttribute = "cruller-temporary";

} // namespace cruller::vectorizer
