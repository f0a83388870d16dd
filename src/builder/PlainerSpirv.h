// Takes a module whose grammar has been checked. Leaves one that llvm-spirv can read: its older
// releases stop at some instructions which today's compilers write, so those are spelt with others.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cruller::builder {

/// The result claims to be of version 1.`minor` at most.
std::vector<uint32_t> plainerSpirv(std::span<const uint32_t> module, unsigned minor);

} // namespace cruller::builder
