// Ballots and shuffles, in a tile each of whose rows is a sub-group.
#pragma once

#include "vectorizer/widen/TileBuilder.h"

namespace cruller::vectorizer {

class MeetingWidener {
public:
  explicit MeetingWidener(TileBuilder& builder) : b(builder) {}

  void widen(llvm::CallInst& call);

private:
  using Vectors = llvm::SmallVector<llvm::Value*, 4>;

  llvm::Value* ballot(llvm::Value* predicate, unsigned row);
  llvm::Value* broadcast(llvm::Value* value, llvm::Value* lane, unsigned row);
  Vectors shuffle(llvm::Value* value, llvm::Value* lane, unsigned row);
  llvm::Value* permute(llvm::Value* values, llvm::Value* lanes);
  Vectors chunksOf(llvm::Value* value, unsigned row);
  Vectors split(llvm::Value* whole, unsigned size);
  llvm::Value* join(const Vectors& pieces);
  llvm::Value* inMemory(llvm::Value* value, unsigned row);

  TileBuilder& b;
  llvm::DenseMap<std::pair<llvm::Value*, unsigned>, llvm::Value*> copies;
};

} // namespace cruller::vectorizer
