// What a built-in's mangled name says about it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cruller::builtins {

/// Such as "convert_int4_sat". Empty if the symbol is not a mangled name, nor one of those that
/// Clang makes up, such as "__read_pipe_2".
llvm::StringRef nameOf(llvm::StringRef symbol);

/// The signature of the overload that does for one element what this one does for a vector, such
/// as "frexp(float, int AS1*)". Empty if the symbol cannot be demangled.
std::string scalarSignatureOf(llvm::StringRef symbol);

} // namespace cruller::builtins
