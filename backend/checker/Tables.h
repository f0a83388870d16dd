// Collects one kernel's sites and variables, and writes them as its abi::checked::Kernel.
#pragma once

#include "cruller/CheckedForm.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace cruller::checker {

struct Variable {
  std::string name;
  abi::checked::Space space;
  const llvm::DIVariable* source = nullptr;
  llvm::Constant* address = nullptr;
  uint64_t size = 0;
  uint64_t elementSize = 0;
  std::vector<uint8_t> dataBytes;
  uint8_t origin = 0;
  bool isRead = false;
  bool isWritten = false;
};

class Tables {
public:
  explicit Tables(llvm::Module& module) : module_(module) {}

  unsigned addSite(const llvm::Instruction& instruction);
  /// Returns its index. The shared ones come first.
  unsigned add(Variable variable);
  /// The address of the record that a variable will have.
  llvm::Constant* recordOf(unsigned index);

  /// The address of a constant that holds these.
  llvm::Constant* bytes(llvm::ArrayRef<uint8_t> content);

  void write(const llvm::Twine& symbol, llvm::Function& entry, uint64_t stackSize);

  std::vector<Variable> variables;
  bool hasBarriers = false;
  uint32_t subGroupSize = 1;

private:
  llvm::Constant* constant(llvm::Constant* value);
  llvm::Constant* number(uint64_t value) const;
  llvm::Constant* null() const;
  llvm::Constant* text(llvm::StringRef text);
  llvm::Constant* place(llvm::StringRef function, llvm::StringRef file, unsigned line,
                        llvm::Constant* caller);
  llvm::Constant* placeOf(const llvm::DILocation* location);

  llvm::Module& module_;
  std::vector<llvm::Constant*> sites_;
  llvm::StringMap<llvm::Constant*> texts_;
  llvm::DenseMap<const llvm::DILocation*, llvm::Constant*> places_;
  llvm::GlobalVariable* records_ = nullptr;
  uint8_t origins_ = 0;
};

/// Of the innermost elements of an array.
uint64_t elementSizeOf(llvm::Type* type, const llvm::DataLayout& layout);

} // namespace cruller::checker
