// Finds the checked::Object that each pointer came from, and makes it travel with the pointer.
#pragma once

#include "checker/Variables.h"

namespace cruller::checker {

/// The pointers that are known to be the start of one of the tables' shared variables.
using Roots = llvm::DenseMap<const llvm::Value*, unsigned>;

class Provenance {
public:
  /// `driver` is the index of the variable that stands for the driver's memory.
  Provenance(Emitter& emitter, PrivateVariables& privates, const Roots& roots, unsigned driver)
      : emitter_(emitter), privates_(privates), roots_(roots), driver_(driver) {}

  /// Null at run time where it has been lost.
  llvm::Value* objectOf(llvm::Value* pointer);
  /// Also notes which variables the access may touch: memory that is only read has no races.
  llvm::Value* objectFor(llvm::Value* pointer, unsigned traits);
  /// The runtime keeps the object of a pointer that goes into memory or becomes an integer.
  void remember(llvm::Value* pointer);
  /// Of the innermost elements of the array or scalar that starts at this pointer. 0 if unknown.
  uint64_t elementSizeAt(llvm::Value* pointer) const;

private:
  llvm::Value* findObject(llvm::Value* pointer);

  Emitter& emitter_;
  PrivateVariables& privates_;
  const Roots& roots_;
  const unsigned driver_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> objects_;
};

/// The checked::Object of a shared variable.
llvm::Value* sharedObject(llvm::IRBuilderBase& builder, llvm::Value* item, unsigned index);

} // namespace cruller::checker
