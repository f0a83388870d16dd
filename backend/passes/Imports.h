#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cruller::passes {

/// Whether the CPU's runtime offers kernels a function of this name.
inline bool isImport(llvm::StringRef symbol) {
  static constexpr llvm::StringLiteral names[] = {
#define LIBRARY(name) #name,
#define PIPE(name, function) #name,
#define ENQUEUE(name, function) #name,
#include "cruller/Imports.def"
  };
  return llvm::is_contained(names, symbol);
}

} // namespace cruller::passes
