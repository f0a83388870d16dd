// Mends a fault of LLVM 22's x86 instruction selection (llvm-project issue 222714). It counts on a
// 32-bit `and` to clear the upper half of a register, and may then drop that `and` as redundant.
#pragma once

namespace cruller::cpu {

/// Applies to all code that is generated for x86 from then on. Further calls do nothing.
void mendZeroExtensions();

} // namespace cruller::cpu
