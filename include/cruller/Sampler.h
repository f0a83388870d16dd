// A sampler as kernels hold it. The values are those of CLK_* in Clang's opencl-c-base.h.
#pragma once

#include <cstdint>

namespace cruller::abi {

inline constexpr uint32_t samplerNormalized = 1;

inline constexpr uint32_t samplerClampToEdge = 2, samplerClamp = 4, samplerRepeat = 6,
                          samplerMirroredRepeat = 8;
inline constexpr uint32_t samplerAddressing = 0xE;

inline constexpr uint32_t samplerNearest = 0x10, samplerLinear = 0x20;

/// All that tell two samplers apart.
inline constexpr uint32_t samplerFlags = samplerNormalized | samplerAddressing | samplerLinear;

} // namespace cruller::abi
