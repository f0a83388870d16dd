// Takes a spir64 module as Clang emits it. Leaves one that calls no OpenCL C built-in, only LLVM
// intrinsics and the primitives of passes/Primitives.h.
#pragma once

#include "binary/Target.h"

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace cruller::builtins {

/// Marks the built-ins that a program calls, as opposed to its own functions of the same names.
inline constexpr llvm::StringLiteral builtinAttribute = "cruller-builtin";

/// Lowers printf and OpenCL's opaque types, and defines every built-in that the module calls, as an
/// optimised internal function without debug information. Declarations that name no built-in stay.
///
/// An image becomes a global pointer to its abi::Image and a sampler an i64 of CLK_* flags, in
/// kernel signatures too. Such a function is replaced by another of the same name, metadata and
/// position, so pointers to functions do not survive this call.
///
/// For an NVIDIA GPU, the math functions use its instructions, and branch where a CPU's select.
///
/// A few rare, long paths of the library are `cold noinline memory(none)` functions of scalars.
///
/// Returns the printf formats, by the ids that abi::PrintfRecord holds. A kernel prints if it can
/// reach the PrintfBuffer primitive.
std::vector<std::string> linkBuiltins(llvm::Module& module, binary::Architecture architecture);

} // namespace cruller::builtins
