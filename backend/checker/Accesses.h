// Sends each access to memory through the runtime, unless it is right on its face.
#pragma once

#include "checker/Provenance.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cruller::checker {

class Accesses {
public:
  Accesses(Emitter& emitter, PrivateVariables& privates, Provenance& provenance)
      : emitter_(emitter), builder_(emitter.builder), privates_(privates), provenance_(provenance) {
  }

  void check(llvm::LoadInst& load);
  void check(llvm::StoreInst& store);
  void check(llvm::AtomicRMWInst& update);
  void check(llvm::AtomicCmpXchgInst& update);
  void check(llvm::MemSetInst& fill);
  void check(llvm::MemTransferInst& copy);

private:
  /// What a hook is told of one side of an access.
  struct Place {
    llvm::Value* object;
    llvm::Value* address;
  };

  Place placeOf(llvm::Instruction& access, llvm::Value* pointer, llvm::Value* size,
                unsigned traits);
  std::optional<PrivateVariables::DirectShadow>
  directShadow(llvm::Value* pointer, llvm::Value* size, llvm::MaybeAlign alignment);
  void redirect(llvm::Instruction& access, unsigned operand, llvm::Type* type,
                llvm::Align alignment, unsigned traits, llvm::AtomicOrdering ordering);
  llvm::Value* loadBits(llvm::Type* type, llvm::Value* shadow);
  llvm::Value* wide(llvm::Value* number);

  Emitter& emitter_;
  llvm::IRBuilderBase& builder_;
  PrivateVariables& privates_;
  Provenance& provenance_;
  /// By the size of the value: where it and its shadow lie for the `store` hook.
  llvm::DenseMap<uint64_t, llvm::AllocaInst*> staging_;
};

} // namespace cruller::checker
