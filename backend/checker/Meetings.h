// Turns sub-group functions into calls to the runtime, which passes shadows along with the values.
#pragma once

#include "checker/Emitter.h"

#include <llvm/ADT/MapVector.h>

namespace cruller::checker {

class Meetings {
public:
  /// Before anything has changed the control flow.
  explicit Meetings(Emitter& emitter);

  void check(llvm::CallInst& call);

private:
  Emitter& emitter_;
  const llvm::MapVector<llvm::CallInst*, uint64_t> positions_;
  llvm::AllocaInst* record_ = nullptr;
};

} // namespace cruller::checker
