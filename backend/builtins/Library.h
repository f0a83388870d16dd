// The compiled built-in library. It is stored as one small bitcode module for each function name,
// so that a program pays only for the names that it uses.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <memory>

namespace cruller::builtins {

/// Supplies one program with built-ins.
class Library {
public:
  /// It prefers the overloads of the modules whose names end in `variant`.
  Library(llvm::Module& program, llvm::StringRef variant) : program(program), variant(variant) {}

  /// An internal function of the program that defines the built-in of this mangled name, with all
  /// that it calls. Null if there is no such built-in. The program's own symbols are never used.
  llvm::Function* define(llvm::StringRef symbol, llvm::FunctionType* type);

  /// The stored overload of this mangled name, or null. It is not in the program's module.
  llvm::Function* find(llvm::StringRef symbol);

  /// Removes the scalar overloads that served only as patterns for vector ones.
  void eraseUnused();

private:
  llvm::Module* load(llvm::StringRef name);
  /// The variant's and the common one, as far as there are any.
  llvm::SmallVector<llvm::Module*, 2> modulesFor(llvm::StringRef name);
  llvm::Function* findScalar(llvm::StringRef signature);
  llvm::Function* copy(llvm::Function& stored);

  llvm::Module& program;
  llvm::StringRef variant;
  llvm::StringMap<std::unique_ptr<llvm::Module>> modules;
  llvm::StringMap<llvm::Function*> defined;
};

} // namespace cruller::builtins
