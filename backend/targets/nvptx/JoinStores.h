// Takes branches whose two arms end in stores to one place in local memory, as where a tile is
// padded with zeros. Leaves one store after them, so that the assembler can start the loads of many
// such branches before it waits for the first.
#pragma once

#include <llvm/IR/Function.h>

namespace cruller::nvptx {

void joinStores(llvm::Function& kernel);

} // namespace cruller::nvptx
