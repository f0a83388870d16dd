// Where the lanes of one part of a tile load or store.
#pragma once

#include "vectorizer/analysis/Accesses.h"
#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

class PartAddresses {
public:
  PartAddresses(TileBuilder& builder, llvm::Instruction& access, Part part);

  /// Needs a stride.
  llvm::Value* stridedAddress(unsigned lane);

  /// Those of inactive lanes lead to a harmless place.
  llvm::SmallVector<llvm::Value*> laneAddresses();

  /// For a masked load and its independentIndex: inactive lanes get the address of an active one.
  llvm::SmallVector<llvm::Value*> repeatingActiveLane(llvm::Value* index);

  /// Tests at run time whether the likely index counts up in the active lanes.
  llvm::Value* countsUp();

  /// The same for the even lanes and for the odd ones, where all are active.
  llvm::Value* countsUpInPairs();

  /// As opposed to found by that test, for this part alone.
  bool isStrideKnown() const { return trustedStride(b.shapes.of(address)).has_value(); }

  llvm::Value* offset(llvm::Value* at, int64_t bytes);

protected:
  TileBuilder& b;
  Part part;
  unsigned lanes;
  llvm::Value* address;
  llvm::Type* type;
  /// In bytes.
  std::optional<int64_t> stride;
  /// See likelyContiguousIndex.
  llvm::Value* likelyIndex;

private:
  Lane anchor();
  llvm::Value* firstAddress();
  llvm::Value* addressWith(llvm::Value* from, llvm::Value* index, llvm::Value* replacement);
};

} // namespace cruller::vectorizer
