// Takes what is left of generic pointers once their spaces have been inferred. Leaves questions
// about their space to the GPU.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

/// Of a function as the front end wrote it. To compare a generic pointer with a named one, Clang
/// casts it to that one's space, and NVPTX has no result for a cast that misses.
void compareAsGeneric(llvm::Function& function);

/// Of a function with NVPTX's address spaces.
void askGpuForSpaces(llvm::Function& function);

} // namespace cruller::nvptx
