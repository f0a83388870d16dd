// Copies and tests of a few bytes, which for the sizes of scalars need no call to the C library.
#pragma once

#include "cruller/Launch.h"

#include <cstring>

namespace cruller::check {

/// What a suppressed read finds, and the shadow of what is initialised. Never written.
alignas(abi::memoryAlignment) inline constinit uint8_t zeros[UINT16_MAX + 1];

template <class Operation>
[[gnu::always_inline]] inline auto withSize(uint64_t size, Operation operation) {
  if (size == 4) return operation(4);
  if (size == 8) return operation(8);
  if (size == 16) return operation(16);
  if (size == 1) return operation(1);
  return operation(size);
}

[[gnu::always_inline]] inline void copyBytes(void* to, const void* from, uint64_t size) {
  withSize(size, [&](uint64_t known) { std::memcpy(to, from, known); });
}

[[gnu::always_inline]] inline bool areZero(const uint8_t* bytes, uint16_t size) {
  return withSize(size, [&](uint64_t known) { return std::memcmp(bytes, zeros, known) == 0; });
}

} // namespace cruller::check
