// Takes arithmetic with double constants that are too long to be part of an instruction. Leaves
// reads of the constant bank. From compute capability 9.0 on, the assembler would build each such
// constant from two halves wherever it is used, which doubles the time of a polynomial in a loop.
#pragma once

#include <llvm/IR/Module.h>

namespace cruller::nvptx {

/// After optimisation, which needs to see the constants.
void poolDoubleConstants(llvm::Module& module);

} // namespace cruller::nvptx
