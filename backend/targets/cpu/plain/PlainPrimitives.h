// Takes calls to the primitives of passes/Primitives.h.
// Leaves reads of the driver's abi::PlainState, and calls through it wherever a work-item may wait.
#pragma once

#include "passes/Primitives.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

namespace cruller::cpu {

class PlainPrimitives {
public:
  explicit PlainPrimitives(llvm::Module& module);

  /// The variable that points to the abi::PlainState. A kernel's entry sets it.
  llvm::GlobalVariable& state() const { return state_; }

  /// A zeroed variable that an overrun of the kernel's `local` arrays does not reach.
  llvm::GlobalVariable& makeVariable(llvm::Type* type, llvm::StringRef name);
  llvm::Constant* text(llvm::StringRef text);

  llvm::Value* localMemory(llvm::IRBuilderBase& builder);
  llvm::Value* argumentBlock(llvm::IRBuilderBase& builder);

  /// Makes the kernel note the line by which it returns, for the report of a missed barrier.
  void recordReturns(llvm::Function& kernel);
  /// Ends the block, and the work-item.
  void finish(llvm::IRBuilderBase& builder, bool returnsRecorded);

  void lowerAll();

private:
  llvm::Value* statePointer(llvm::IRBuilderBase& builder, size_t offset);
  llvm::Value* valueOf(llvm::IRBuilderBase& builder, llvm::Instruction& call,
                       passes::Primitive primitive);
  void callDriver(llvm::IRBuilderBase& builder, size_t offset, llvm::Value* site = nullptr);
  void callInTurn(llvm::IRBuilderBase& builder, size_t first, size_t second, llvm::Value* site);
  void lowerMeetings();
  llvm::Constant* siteOf(const llvm::Instruction& instruction);

  llvm::Module& module_;
  llvm::PointerType* pointer_;
  llvm::GlobalVariable& state_;
  llvm::GlobalVariable& returnSite_;
  llvm::StringMap<llvm::Constant*> texts_;
};

} // namespace cruller::cpu
