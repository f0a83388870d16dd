// Runs a launch in the checked form: groups on all threads, and each work-item on a fiber.
#pragma once

#include "binary/Metadata.h"
#include "cruller/CheckedForm.h"

namespace cruller::cpu {

/// In the caller's floating-point mode. Throws std::bad_alloc if there is no room for the stacks or
/// the checker's records.
void runChecked(const abi::checked::Kernel& kernel, const binary::KernelInfo& info,
                const abi::Launch& launch, unsigned threads);

} // namespace cruller::cpu
