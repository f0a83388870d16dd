// The layout of a SPIR-V module.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <cstddef>
#include <cstdint>

namespace cruller::builder {

inline constexpr size_t headerWords = 5, versionWord = 1, boundWord = 3;

constexpr uint32_t versionOf(unsigned minor) { return 1 << 16 | minor << 8; }

constexpr uint32_t firstWord(spv::Op opcode, size_t count) {
  return count << spv::WordCountShift | opcode;
}
constexpr spv::Op opcodeOf(uint32_t word) { return static_cast<spv::Op>(word & spv::OpCodeMask); }

} // namespace cruller::builder
