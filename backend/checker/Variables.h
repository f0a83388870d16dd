// The private variables of one kernel: their shadows, and the records by which the runtime knows
// those that are reached through computed addresses.
#pragma once

#include "checker/Emitter.h"

namespace cruller::checker {

class PrivateVariables {
public:
  explicit PrivateVariables(Emitter& emitter);

  /// Must come before any other word of this variable. The source may be null.
  void name(llvm::AllocaInst& variable, const llvm::DILocalVariable* source) {
    sources_[&variable] = source;
  }
  /// Makes a variable in memory uninitialised.
  void declare(llvm::AllocaInst& variable);
  /// The same for the first value of one in a register.
  void declare(llvm::CallInst& value, const llvm::DILocalVariable* source);

  /// The places of a variable's shadow and origins, and its own origin.
  struct DirectShadow {
    llvm::Value* bits;
    llvm::Value* origins;
    llvm::Value* own;
  };

  /// None unless the access is sure to lie within a private variable.
  std::optional<DirectShadow> directShadow(llvm::Value* pointer, llvm::Value* size,
                                           llvm::Align alignment);
  /// A new checked::Object.
  llvm::Value* makeObject(llvm::AllocaInst& variable);

  void finish();

private:
  struct InMemory {
    unsigned index = 0;
    llvm::AllocaInst* shadow = nullptr;
  };

  InMemory find(llvm::AllocaInst& variable);
  uint64_t sizeOf(llvm::AllocaInst& variable) const;

  Emitter& emitter_;
  llvm::DenseMap<llvm::AllocaInst*, const llvm::DILocalVariable*> sources_;
  llvm::DenseMap<llvm::AllocaInst*, InMemory> inMemory_;
  llvm::DenseMap<const llvm::DILocalVariable*, uint8_t> origins_;
  llvm::AllocaInst* objects_;
  unsigned objectCount_ = 0;
};

} // namespace cruller::checker
