// Follows uninitialised bytes through arithmetic. See cruller/CheckedForm.h for what a shadow is.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::checker {

class Shadows {
public:
  explicit Shadows(const llvm::DataLayout& layout) : layout_(layout) {}

  /// Integers in the same lanes, of at least a byte. A struct has one byte for all of it.
  llvm::Type* typeFor(llvm::Type* type) const;
  /// A value that has been given no shadow is initialised.
  llvm::Value* of(llvm::Value* value) const;
  void set(llvm::Value* value, llvm::Value* shadow) { shadows_[value] = shadow; }

  /// Gives a shadow to an instruction that touches no memory. Its operands have theirs, unless it
  /// is a phi.
  void propagate(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);
  void completePhis();

  /// A shadow of another type, with an origin in each lane that had one. If the lanes differ in
  /// number, each stands for all.
  static llvm::Value* convert(llvm::IRBuilderBase& builder, llvm::Value* shadow, llvm::Type* type);
  static bool isClean(llvm::Value* shadow);

private:
  llvm::Value* compute(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);
  llvm::Value* masked(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* mask) const;
  llvm::Value* computeBytewise(llvm::IRBuilderBase& builder, llvm::Instruction& instruction) const;

  const llvm::DataLayout& layout_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> shadows_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

} // namespace cruller::checker
