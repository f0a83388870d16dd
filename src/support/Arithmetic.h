#pragma once

#include <cstdint>

namespace cruller {

constexpr uint64_t divideUp(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0);
}

constexpr uint64_t alignUp(uint64_t value, uint64_t multiple) {
  return divideUp(value, multiple) * multiple;
}

// For sizes that the application gives: a result that overflows fails every check against a limit.

constexpr uint64_t saturatingAdd(uint64_t a, uint64_t b) {
  return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

constexpr uint64_t saturatingMultiply(uint64_t a, uint64_t b) {
  return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

/// Of three sizes.
constexpr uint64_t volume(const auto& size) {
  return saturatingMultiply(saturatingMultiply(size[0], size[1]), size[2]);
}

} // namespace cruller
