// Follows uninitialised bits through arithmetic. See cruller/CheckedForm.h for what a shadow is.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::checker {

struct Shadow {
  /// Of Shadows::typeFor the value.
  llvm::Value* bits = nullptr;
  /// An i8, which is zero just if all of `bits` are.
  llvm::Value* origin = nullptr;

  /// Whether the value is initialised on every path.
  bool isClean() const;
};

class Shadows {
public:
  /// The builder stands before the instruction in hand.
  Shadows(const llvm::DataLayout& layout, llvm::IRBuilderBase& builder)
      : layout_(layout), builder_(builder) {}

  /// Integers of the same width, in the same lanes. A struct has one bit for all of it.
  llvm::Type* typeFor(llvm::Type* type) const;
  /// A value that has been given no shadow is initialised.
  Shadow of(llvm::Value* value) const;
  void set(llvm::Value* value, Shadow shadow) { shadows_[value] = shadow; }
  /// The origin is dropped if no bit is left.
  Shadow remainder(llvm::Value* bits, llvm::Value* origin);

  /// Gives a shadow to an instruction that touches no memory. Its operands have theirs, unless it
  /// is a phi.
  void propagate(llvm::Instruction& instruction);
  void completePhis();

private:
  llvm::Value* bitsOf(llvm::Value* value) const { return of(value).bits; }
  llvm::Value* either(llvm::Value* a, llvm::Value* b);
  llvm::Value* anyOf(llvm::Value* bits);
  llvm::Value* spread(llvm::Value* value, llvm::Type* type);
  llvm::Value* originOfOperands(llvm::Instruction& instruction);

  Shadow ofPhi(llvm::PHINode& phi);
  Shadow ofChoice(llvm::SelectInst& choice);
  llvm::Value* bitsKept(llvm::Instruction& instruction);
  llvm::Value* bitsLeft(llvm::Instruction& instruction);
  llvm::Value* bitsLeftByLanes(llvm::Instruction& instruction);
  llvm::Value* bitsOfProduct(llvm::Value* a, llvm::Value* b);
  llvm::Value* bitsOfEquality(llvm::Value* a, llvm::Value* b);
  llvm::Value* bitsOfBitselect(llvm::CallInst& call);

  const llvm::DataLayout& layout_;
  llvm::IRBuilderBase& builder_;
  llvm::DenseMap<llvm::Value*, Shadow> shadows_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

} // namespace cruller::checker
