// Checks the coordinates of read_image* and write_image*, which stay calls.
#pragma once

#include "checker/Provenance.h"

namespace cruller::checker {

/// Does nothing to any other call.
void checkImageAccess(Emitter& emitter, Provenance& provenance, llvm::CallInst& call);

} // namespace cruller::checker
