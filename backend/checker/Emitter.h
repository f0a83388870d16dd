// Writes calls to the runtime's hooks into one kernel. The parts of the instrumentation share it.
#pragma once

#include "checker/Shadows.h"
#include "checker/Tables.h"
#include "passes/Fields.h"

namespace cruller::checker {

namespace checked = abi::checked;

class Emitter {
public:
  /// The one argument of `entry` is its checked::Item.
  Emitter(llvm::Function& entry, Tables& tables);

  /// Calls the function of this name in src/check/Hooks.h, with the work-item and these arguments.
  llvm::CallInst* hook(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                       llvm::Type* result = nullptr);
  /// The number by which the runtime knows an instruction's line and stack.
  llvm::Value* site(llvm::Instruction& instruction);
  /// A checked::Access.
  llvm::Value* describe(llvm::Instruction& access, uint64_t size, llvm::Align alignment,
                        unsigned traits);
  /// Reports if the value is not initialised.
  void require(llvm::Instruction& user, llvm::Value* value, checked::Sink sink);
  llvm::AllocaInst* allocate(llvm::Type* type);

  // These take effect in finish(), so that blocks and values stay as they are until then.
  /// The instruction, which has no result, runs only if the condition holds. It seldom does.
  void onlyIf(llvm::Value* condition, llvm::Instruction* instruction) {
    conditional_.emplace_back(condition, instruction);
  }
  /// Its users get zero.
  void remove(llvm::Instruction& instruction) { removed_.push_back(&instruction); }
  void finish();

  llvm::Function& entry;
  const llvm::DataLayout& layout;
  Tables& tables;
  llvm::Value* const item;
  /// Before the instruction in hand.
  llvm::IRBuilder<> builder;
  /// At the end of the entry block, which holds nothing of the user's.
  llvm::IRBuilder<> prologue;
  Shadows shadows;

private:
  std::vector<std::pair<llvm::Value*, llvm::Instruction*>> conditional_;
  std::vector<llvm::Instruction*> removed_;
};

using passes::fieldAt;

/// A load from one of the runtime's records.
llvm::Value* loadUnchecked(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record,
                           size_t offset);

} // namespace cruller::checker
