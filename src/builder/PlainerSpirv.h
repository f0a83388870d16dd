// Takes a module whose grammar has been checked. Leaves one that llvm-spirv 15 can read: that stops
// at some instructions which today's compilers write, and so they are spelt with others.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cruller::builder {

std::vector<uint32_t> plainerSpirv(std::span<const uint32_t> module);

} // namespace cruller::builder
