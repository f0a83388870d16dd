// Takes what is left of generic pointers once their spaces have been inferred. Leaves questions
// about their space to the GPU, and keeps null apart from the start of shared memory.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// Of a function as the front end wrote it. To compare a generic pointer with a named one, Clang
/// casts it to that one's space, and NVPTX has no result for a cast that misses.
void compareAsGeneric(llvm::Function& function);

/// Of a function with NVPTX's address spaces. `zeroIsReserved` says that no variable lies at the
/// start of shared memory. Where one may, a local pointer that is null does not stay so as a
/// generic one.
void lowerGenericPointers(llvm::Function& function, bool zeroIsReserved);

} // namespace cruller::nvptx
