// Random OpenCL C programs that have no races and no undefined behaviour.
#pragma once

#include <cstdint>
#include <string>

namespace differential {

inline constexpr int kernelsPerProgram = 4;

/// The source, with the launches of its kernels in comments.
std::string generateProgram(uint64_t seed);

} // namespace differential
