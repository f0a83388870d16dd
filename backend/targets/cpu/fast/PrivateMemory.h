// Takes a kernel with private arrays. Leaves them in scratch memory, where no stack can overflow,
// and where possible interleaved: element i of neighbouring work-items is then one vector.
#pragma once

#include "targets/cpu/fast/Storage.h"

namespace cruller::cpu {

void lowerPrivateMemory(llvm::Function& function, Storage& storage);

} // namespace cruller::cpu
