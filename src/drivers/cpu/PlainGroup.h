// Runs work-groups in the plain form: each work-item on its own fiber, in a fixed order.
#pragma once

#include "cruller/PlainForm.h"

namespace cruller::cpu {

/// Runs the group with this number, where dimension 0 varies fastest. Only one thread of the
/// process may call this. Throws std::bad_alloc if there is no room for the stacks.
void runPlainGroup(const abi::PlainKernel& kernel, const abi::Launch& launch,
                   std::byte* localMemory, uint64_t group);

/// Gives back the stacks, if the last kernel needed larger ones than usual.
void trimStacks();

} // namespace cruller::cpu
