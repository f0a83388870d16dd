#include "vectorizer/widen/Columns.h"

#include "vectorizer/widen/Addresses.h"
#include "vectorizer/widen/Transpose.h"

using namespace llvm;

namespace cruller::vectorizer {

void widenColumns(TileBuilder& b, Instruction& access, unsigned rows) {
  auto* column = FixedVectorType::get(getLoadStoreType(&access), rows);
  const Align alignment = getLoadStoreAlignment(&access);
  for (Part top : b.partsOf(&access)) {
    if (top.row % rows != 0) continue;
    auto below = [&](unsigned row) { return Part{top.row + row, top.chunk}; };
    SmallVector<Value*> addresses = PartAddresses(b, access, top).laneAddresses();
    if (isa<LoadInst>(access)) {
      Fields loaded = fieldsFromBlocks(b, column, b.tile.lanes, [&](unsigned lane, unsigned) {
        return b.CreateAlignedLoad(column, addresses[lane], alignment);
      });
      for (unsigned row : seq(rows)) b.setVector(&access, below(row), loaded[row]);
    } else {
      auto stored = map_to_vector(
          seq(rows), [&](unsigned row) { return b.vector(access.getOperand(0), below(row)); });
      fieldsToBlocks(b, stored, [&](unsigned lane, unsigned, Value* block) {
        b.CreateAlignedStore(block, addresses[lane], alignment);
      });
    }
  }
}

} // namespace cruller::vectorizer
