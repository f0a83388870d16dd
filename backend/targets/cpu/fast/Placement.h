// Takes an optimised group function that still names its `local` variables and scratch arrays.
// Leaves it using the memory that the runtime passes in.
#pragma once

#include "targets/cpu/fast/GroupFunction.h"

namespace cruller::cpu {

/// Returns the bytes that they take.
uint64_t placeLocalVariables(llvm::Function& group);

/// Records the scratch memory needed in `version`.
void placeScratchArrays(llvm::Function& group, KernelPlan& plan, binary::KernelVersion& version);

/// Once both kinds of memory have their places, an address tells which it lies in.
void answerSpaceQueries(llvm::Function& group, const binary::KernelVersion& version);

} // namespace cruller::cpu
