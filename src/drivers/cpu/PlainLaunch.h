// Runs a launch of a debug context.
#pragma once

#include "cruller/PlainForm.h"

#include <functional>

namespace cruller::cpu {

/// Runs `count` work-groups from `first` on in the fast form, and returns when they are done.
using FastRunner = std::function<void(uint64_t first, uint64_t count)>;

/// Runs the work-groups in their order, and returns when all are done: those in the debugger's
/// focus in the plain form, the others through `runFast`. The range must be cut into its true
/// groups, even where the fast form ignores them.
///
/// The plain form runs on one thread of its own, in the caller's floating-point mode, with
/// `localBytes` of local memory. Throws std::bad_alloc if there is no room for the stacks.
void runPlain(const abi::PlainKernel& kernel, const abi::Launch& launch, size_t localBytes,
              const FastRunner& runFast);

} // namespace cruller::cpu
